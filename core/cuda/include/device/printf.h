// printf takes a string as it is at the call. So each is first sent to the host, eight bytes to a record: see
// runtime/printf.ts. Only the format can tell a string from a pointer, and how much of it may be read.
#pragma once

#define __GRIDFOLD_PRINTING __device__ __GRIDFOLD_HOST

struct __gridfold_format {
  const char *at;
  bool inConversion = false;
  int precision = -1;

  // Goes on to the place that takes the next argument, and gives its letter or star.
  __GRIDFOLD_PRINTING char next() {
    for (char c; (c = *at); ) {
      at++;
      if (c == '%') inConversion = !inConversion, precision = -1;
      else if (!inConversion) continue;
      else if (c == '.') precision = 0;
      else if (c >= '0' && c <= '9') precision = precision < 0 ? -1 : 10 * precision + c - '0';
      else if (c == '*') return c;
      else if (c >= 'A' && c != 'h' && c != 'l' && c != 'L' && c != 'z' && c != 'j' && c != 't') return inConversion = false, c;
    }
    return 0;
  }

  template <class T> __GRIDFOLD_PRINTING void take(T value) {
    char kind = next();
    if constexpr (__is_integral(T)) precision = kind == '*' && precision == 0 ? value : precision;
    if constexpr (__is_convertible(T, const volatile void *)) {
      const char *text = (const char *)value;
      unsigned long long piece = 0;
      for (unsigned i = 0, more = kind == 's' && text; more; i++) {
        more = i == precision || i == 65536 ? 0 : (unsigned char)text[i];
        piece = piece >> 8 | (unsigned long long)more << 56;
        if (!more || i % 8 == 7) __builtin_printf((const char *)1, piece), piece = 0;
      }
    }
  }
};

template <class T> constexpr bool __gridfold_is_text = false;
template <class T> constexpr bool __gridfold_is_text<T *> = __is_same(__remove_cv(T), char) || __is_same(__remove_cv(T), unsigned char);
template <class... T, class = char[(__gridfold_is_text<T> || ...) ? 1 : -1]>
__GRIDFOLD_PRINTING int printf(const char *format, T... values) {
  __gridfold_format reader{format};
  (reader.take(values), ...);
  return __builtin_printf(format, values...);
}
