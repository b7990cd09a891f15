import { LRUCache } from 'lru-cache';
import { FixedOffsetZone } from 'luxon';

/** A Java zone id under a name that luxon knows; null where Java silently falls back to GMT. */
export function javaZone(id: string): string | null {
  return javaZones.memo(id) || null;
}

/** Asking Intl takes a tenth of a millisecond, and there is a zone for each schedule. */
const javaZones = new LRUCache<string, string>({
  max: 1000,
  memoMethod: (id) => lookUpJavaZone(id) ?? '',
});

function lookUpJavaZone(id: string): string | null {
  const custom = /^GMT([+-])(\d{1,2}?)(?::?([0-5]\d))?$/.exec(id);
  if (custom) {
    const minutes = Number(custom[2]) * 60 + Number(custom[3] ?? 0);
    if (minutes >= 24 * 60) return null;
    return FixedOffsetZone.instance(custom[1] === '-' ? -minutes : minutes).name;
  }
  // Intl ignores case; Java does not.
  if (!/^[A-Z][\w+-]*(\/[A-Z][\w+-]*)*$/.test(id)) return null;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: id }).resolvedOptions().timeZone;
    if (known !== id && known.toLowerCase() === id.toLowerCase()) return null;
    return id.includes('/') ? id : known;
  } catch {
    return null;
  }
}

/** The way back from `javaZone`: Java knows `GMT+8`, but not `UTC+8`. */
export function javaId(zone: string): string {
  return zone.replace(/^UTC(?=[+-])/, 'GMT');
}
