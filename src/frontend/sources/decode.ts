import Encoding from 'encoding-japanese';

/**
 * The first that fits is taken. The last is a character for each byte: code is ASCII in every legacy encoding. With its
 * own list the library would take a `°` in Latin-1 for Shift JIS.
 */
const SAVED_AS: Encoding.Encoding[] = ['UTF16', 'UTF8', 'UNICODE'];

/** The text of a file, however it was saved, with `\n` for every line end. */
export function decodeText(bytes: Uint8Array): string {
  return Encoding.convert(bytes, { from: Encoding.detect(bytes, SAVED_AS) || undefined, to: 'UNICODE', type: 'string' })
    .replace(/\r\r?\n|\r/g, '\n')
    .replace(/^(\uFEFF|\xEF\xBB\xBF)/, '')
    .replaceAll('\x1a', ' ');
}
