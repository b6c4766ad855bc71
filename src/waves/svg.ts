import {
  CHARACTER_WIDTH,
  drawRow,
  drawScale,
  FONT_FAMILY,
  FONT_SIZE,
  type Ink,
  labelsOf,
  type Pen,
  ROW_HEIGHT,
  type WaveRow,
} from './draw.ts';
import type { Waves } from './waves.ts';

/** For paper. */
const INKS: Readonly<Record<Ink, string>> = {
  wave: '#0b4f8a',
  unknown: '#c62828',
  floating: '#a66300',
  text: '#111111',
  faint: '#555555',
  grid: '#dddddd',
};

/** XML has no way at all to write a control character. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD').replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const short = (value: number): number => Math.round(value * 10) / 10;

/** A picture of these rows between two times, with `width` pixels for the waves. It has no style sheet or script. */
export function drawSvg(waves: Waves, rows: readonly WaveRow[], from: number, to: number, width = 800): string {
  const labels = labelsOf(rows.map(({ signal }) => signal));
  const left = Math.ceil(16 + CHARACTER_WIDTH * labels.reduce((most, { length }) => Math.max(most, length), 0));
  const [fullWidth, height] = [left + width + 8, ROW_HEIGHT * (rows.length + 1) + 4];
  const parts: string[] = [];
  const text: Pen['text'] = (ink, words, x, y) =>
    parts.push(`<text x="${short(x)}" y="${y + 4}" fill="${INKS[ink]}">${escaped(words)}</text>`);
  const pen: Pen = {
    text,
    line: (ink, points) =>
      parts.push(`<polyline points="${points.map(short).join(' ')}" fill="none" stroke="${INKS[ink]}"/>`),
    shade: (ink, x, y, w, h, opacity) =>
      parts.push(
        `<rect x="${short(x)}" y="${y}" width="${short(w)}" height="${h}" fill="${INKS[ink]}" opacity="${opacity}"/>`,
      ),
  };
  for (const [i, label] of labels.entries()) text('text', label, 8, ROW_HEIGHT * (i + 1.5));
  // An inner svg cuts off what lies outside it.
  parts.push(`<svg x="${left}" width="${width}" height="${height}">`);
  const view = { from, to, width };
  drawScale(pen, waves, view, height - 4);
  for (const [i, row] of rows.entries()) drawRow(pen, row, view, waves, ROW_HEIGHT * (i + 1));
  const size = `width="${fullWidth}" height="${height}"`;
  const font = `font-family="${escaped(FONT_FAMILY)}" font-size="${FONT_SIZE}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${fullWidth} ${height}" ${font}>`,
    `<rect ${size} fill="#ffffff"/>`,
    ...parts,
    '</svg>\n</svg>\n',
  ].join('\n');
}
