/** The entry for a key, made on first use. */
export function entryOf<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** The items that share a key, in the order in which the keys first come. */
export function grouped<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item);
  return [...groups.values()];
}

/** The first of the items whose key is the commonest. */
export function commonest<Item>(items: Item[], keyOf: (item: Item) => unknown): Item | undefined {
  return grouped(items, keyOf).sort((a, b) => b.length - a.length)[0]?.[0];
}
