/** Where the elements that have been passed by reference are now. An array that has none keeps nothing. */
import type { Dictionary, Value } from './value.ts';

export type Container = Value[] | Dictionary;

export interface Marker {
  items: Container;
  position: Value;
}

/** A list's markers stand at the indices of their elements, and move with them. */
type MarkedList = Value[] & { markers?: (Marker | undefined)[] };
type MarkedDictionary = Dictionary & { markers?: Map<Value, Marker> };

/** All references to one element share a marker. There is none for an element that is missing. */
export function markerAt(items: MarkedList | MarkedDictionary, position: Value): Marker | undefined {
  if (Array.isArray(items)) {
    if (typeof position !== 'number' || !(position >= 0 && position < items.length)) return undefined;
    items.markers ??= [];
    items.markers[position] ??= { items, position };
    return items.markers[position];
  }
  if (!items.has(position)) return undefined;
  items.markers ??= new Map();
  if (!items.markers.has(position)) items.markers.set(position, { items, position });
  return items.markers.get(position);
}

/** Brings its position up to date. That is left until it is used, so that a change of a queue renumbers nothing. */
export function relocated(marker: Marker): Marker {
  const { markers } = marker.items as MarkedList;
  if (Array.isArray(markers) && markers[marker.position as number] !== marker)
    marker.position = markers.indexOf(marker);
  return marker;
}

function outdate(marker: Marker | undefined, item: Value): void {
  if (marker) Object.assign(marker, { items: [item], position: 0 });
}

/** To be called before elements are removed from a list. */
export function beforeRemoving(items: MarkedList, from: number, count: number): void {
  if (items.markers === undefined) return;
  for (const [at, marker] of items.markers.splice(from, count).entries()) outdate(marker, items[from + at]);
}

export function beforeInserting(items: MarkedList, at: number): void {
  if (items.markers !== undefined && at < items.markers.length) items.markers.splice(at, 0, undefined);
}

/** To be called before one entry is removed or, with no key, all of them. */
export function beforeDeleting(items: MarkedDictionary, key?: Value): void {
  const { markers } = items;
  if (markers === undefined) return;
  for (const each of key === undefined ? [...markers.keys()] : [key]) {
    outdate(markers.get(each), items.get(each) as Value);
    markers.delete(each);
  }
}

/** For an array that is made anew, though to the design only the values of its elements change. */
export function carryMarkers(from: MarkedList | MarkedDictionary, to: MarkedList | MarkedDictionary): void {
  if (from.markers === undefined) return;
  if (Array.isArray(from) && Array.isArray(to)) beforeRemoving(from, to.length, from.length);
  for (const marker of from.markers.values()) if (marker) marker.items = to;
  to.markers = from.markers;
}

export function takeFirst(items: Value[]): Value | undefined {
  beforeRemoving(items, 0, 1);
  return items.shift();
}

export function truncate(items: Value[], length: number): void {
  beforeRemoving(items, length, items.length - length);
  items.length = length;
}
