// Where the user's 64-bit long and size_t meet the libraries' 32-bit ones: see compiler/wide-integers.ts.
// It is read after each library header, so that a part can wait for the header that it adds to.
#ifndef __GRIDFOLD_WIDE
#define __GRIDFOLD_WIDE

typedef long double __long_double;

template <class T> struct __gridfold_widened { typedef T type; };
template <> struct __gridfold_widened<long> { typedef long long type; };
template <> struct __gridfold_widened<unsigned long> { typedef unsigned long long type; };
template <> struct __gridfold_widened<const unsigned long &> { typedef unsigned long long type; };
template <class T> using __wide_type = typename __gridfold_widened<T>::type;

// `v.size()->*__wide` widens a narrow result, and passes any other on. The largest size_t, npos, stays the largest.
enum __gridfold_widener { __wide };
template <class T> __GRIDFOLD_INLINE constexpr __wide_type<T> operator->*(T &&value, __gridfold_widener) {
  if constexpr (__is_same(__remove_cvref(T), unsigned long)) return value == ~0ul ? ~0ull : value;
  else return static_cast<T &&>(value);
}

// min and max of a wide value and a narrow one, which on Linux have one type.
template <bool, class T> struct __gridfold_if {};
template <class T> struct __gridfold_if<true, T> { typedef T type; };
template <class A, class B>
using __gridfold_mixed = typename __gridfold_if<!__is_same(A, B) && __is_same(__wide_type<A>, __wide_type<B>), __wide_type<A>>::type;
namespace __gridfold {
template <class A, class B> __GRIDFOLD_INLINE constexpr __gridfold_mixed<A, B> min(A a, B b) { return b < a ? b : a; }
template <class A, class B> __GRIDFOLD_INLINE constexpr __gridfold_mixed<A, B> max(A a, B b) { return a < b ? b : a; }
}
#ifdef __CUDACC__
using __gridfold::min, __gridfold::max;
#endif
namespace std { using __gridfold::min, __gridfold::max; }

inline ssize_t getline(char **line, unsigned long long *room, FILE *file) {
  size_t narrow = *room;
  ssize_t length = getline(line, &narrow, file);
  return *room = narrow, length;
}

#endif

#if defined(_LIBCPP_STRING) && !defined(__GRIDFOLD_WIDE_STRING)
#define __GRIDFOLD_WIDE_STRING
#define __GRIDFOLD_PARSER(name)                                                                               \
  template <class Size, class... Base, class = enable_if_t<__is_same(Size, unsigned long long)>>              \
  auto name(const string &text, Size *used, Base... base) {                                                   \
    size_t narrow;                                                                                            \
    auto value = name(text, &narrow, base...);                                                                \
    if (used) *used = narrow;                                                                                 \
    return value;                                                                                             \
  }
namespace std {
__GRIDFOLD_PARSER(stoi) __GRIDFOLD_PARSER(stoll) __GRIDFOLD_PARSER(stoull) __GRIDFOLD_PARSER(stof) __GRIDFOLD_PARSER(stod)
}
#endif
