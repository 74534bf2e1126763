/** What a page shows. It is kept in the address after the #, so that a link can lead to it. */
export interface Place {
  app?: string;
  queue?: string;
  scenario?: string;
  resource?: string;
  from?: number;
  to?: number;
  /** The heading to go to. */
  section?: string;
}

const texts = ["app", "queue", "scenario", "resource", "section"] as const;
const moments = ["from", "to"] as const;

export function toHash(place: Place): string {
  const query = new URLSearchParams();
  for (const key of [...texts, ...moments]) {
    if (place[key] !== undefined) query.set(key, String(place[key]));
  }
  return `#${query}`;
}

export function fromHash(hash: string): Place {
  const query = new URLSearchParams(hash.slice(1));
  const place: Place = {};
  for (const key of texts) place[key] = query.get(key) ?? undefined;
  for (const key of moments) {
    const moment = Number(query.get(key) || Number.NaN);
    if (Number.isFinite(moment)) place[key] = moment;
  }
  return place;
}
