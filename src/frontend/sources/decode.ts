import Encoding from 'encoding-japanese';

// The encodings that the library may choose from. With its Japanese ones it would take a `°` in Latin-1 for Shift JIS.
Encoding.orders.splice(0, Encoding.orders.length, 'UTF16', 'UTF8', 'UNICODE');

/** The text of a file, however it was saved, with `\n` for every line end. */
export function decodeText(bytes: Uint8Array): string {
  return Encoding.convert(bytes, { to: 'UNICODE', type: 'string' })
    .replace(/\r\r?\n|\r/g, '\n')
    .replace(/^(\uFEFF|\xEF\xBB\xBF)/, '')
    .replaceAll('\x1a', ' ');
}
