/** Pearson's correlation of two lists of numbers. */
export function correlation(xs, ys) {
  const centred = (values) => values.map((value) => value - values.reduce((a, b) => a + b) / values.length);
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const [x, y] = [centred(xs), centred(ys)];
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}
