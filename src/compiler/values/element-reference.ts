/**
 * A `ref` argument that is an element of a queue, a dynamic array or an associative array (7.10.3, 13.5.2).
 *
 * It follows its element as others come and go. Once the element is removed, the reference is outdated: it keeps the
 * element for itself. An assignment to the whole array needs no care, as that leaves the old list to its references.
 */
import type { AssociativeArray, DynamicArray } from '../design/types.ts';
import { itemAt, setItem } from './array-methods.ts';
import { type Container, type Marker, markerAt, relocated } from './markers.ts';
import { copyOf, Dictionary, type Reference, type Value } from './value.ts';

export class ElementReference implements Reference {
  readonly #items: Container;
  readonly #position: Value;
  readonly #type: DynamicArray | AssociativeArray;
  readonly #fourState: boolean;
  readonly #onWrite: (() => void) | undefined;
  /** Follows the element as its list changes. Undefined while the element does not exist. */
  #marker: Marker | undefined;

  /** A `const ref` has no `onWrite`. Any other makes the entry of an associative array, if it is missing (7.8.7). */
  constructor(
    items: Container,
    position: Value,
    type: DynamicArray | AssociativeArray,
    fourState: boolean,
    onWrite?: () => void,
  ) {
    this.#items = items;
    this.#position = position;
    this.#type = type;
    this.#fourState = fourState;
    this.#onWrite = onWrite;
    this.#marker = markerAt(items, position);
    if (onWrite && !this.#marker && items instanceof Dictionary) this.set(copyOf(this.get()));
  }

  get(): Value {
    const { items, position } = this.#place();
    return itemAt(items, position, this.#type.element, this.#fourState);
  }

  set(value: Value): void {
    const { items, position } = this.#place();
    const isSame = this.#marker && typeof value !== 'object' && value === this.get();
    setItem(items, position, value, this.#type);
    this.#marker ??= markerAt(items, position);
    if (!isSame) this.#onWrite?.();
  }

  #place(): Marker {
    this.#marker ??= markerAt(this.#items, this.#position);
    return this.#marker ? relocated(this.#marker) : { items: this.#items, position: this.#position };
  }
}
