export function sum<T>(items: Iterable<T>, of: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += of(item);
  return total;
}

/** The groups are in the order of their first items. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** It works each size out once. */
export function largestFirst<T>(items: Iterable<T>, sizeOf: (item: T) => number): T[] {
  return Array.from(items, (item) => ({ item, size: sizeOf(item) }))
    .sort((a, b) => b.size - a.size)
    .map(({ item }) => item);
}

/** The index of the first item for which a test holds, or the length. It must hold for all later ones too. */
export function search<T>(items: T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
