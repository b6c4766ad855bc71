import Encoding from 'encoding-japanese';

const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/**
 * The text of a file, however it was saved, with `\n` for every line end. The library tells the encoding, and may
 * mistake one legacy encoding for another: code is ASCII in all of them.
 */
export function decodeText(bytes: Uint8Array): string {
  const start = BYTE_ORDER_MARK.every((byte, at) => bytes[at] === byte) ? BYTE_ORDER_MARK.length : 0;
  return Encoding.convert(bytes.subarray(start), { to: 'UNICODE', type: 'string' })
    .replace(/\r\r?\n|\r/g, '\n')
    .replaceAll('\x1a', ' ');
}
