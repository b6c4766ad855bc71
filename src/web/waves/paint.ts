import {
  drawRow,
  drawScale,
  FONT_FAMILY,
  FONT_SIZE,
  type Ink,
  type Pen,
  ROW_HEIGHT,
  type Viewport,
  type WaveRow,
  xOf,
} from '../../waves/draw.ts';
import type { Waves } from '../../waves/waves.ts';
import type { TimeAxis } from './timeline.ts';

type Inks = Readonly<Record<Ink | 'cursor' | 'marker', string>>;

const LIGHT: Inks = {
  wave: '#0a7d45',
  unknown: '#d32f2f',
  floating: '#b26a00',
  text: '#1b1f24',
  faint: '#5b6570',
  grid: '#e3e7eb',
  cursor: '#0b62d6',
  marker: '#a63bd0',
};
const DARK: Inks = {
  wave: '#4cd98a',
  unknown: '#ff6b6b',
  floating: '#f0b84a',
  text: '#e6e9ed',
  faint: '#98a2ad',
  grid: '#2a3038',
  cursor: '#6cb2ff',
  marker: '#dc9bff',
};

function inksFor(canvas: HTMLElement): Inks {
  const { colorScheme } = getComputedStyle(canvas);
  const dark = !colorScheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches;
  return colorScheme.includes('dark') && dark ? DARK : LIGHT;
}

function penFor(context: CanvasRenderingContext2D, inks: Inks): Pen {
  return {
    line(ink, points) {
      context.strokeStyle = inks[ink];
      context.beginPath();
      for (let i = 0; i < points.length; i += 2) context.lineTo(Math.floor(points[i]) + 0.5, points[i + 1] + 0.5);
      context.stroke();
    },
    shade(ink, x, y, width, height, opacity) {
      context.fillStyle = inks[ink];
      context.globalAlpha = opacity;
      context.fillRect(x, y + 0.5, width, height);
      context.globalAlpha = 1;
    },
    text(ink, text, x, y) {
      context.fillStyle = inks[ink];
      context.fillText(text, x, y + 5);
    },
  };
}

/** The canvas is only as tall as what can be seen, and the rows pass under its scale as they are scrolled. */
export function paint(
  canvas: HTMLCanvasElement,
  { waves, rows, timeline, view }: { waves: Waves; rows: readonly WaveRow[]; timeline: TimeAxis; view: Viewport },
  scrolled: number,
): void {
  const height = canvas.clientHeight;
  canvas.width = Math.round(view.width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const inks = inksFor(canvas);
  const pen = penFor(context, inks);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `${FONT_SIZE}px ${FONT_FAMILY}`;
  drawScale(pen, waves, view, height);
  pen.line('grid', [0, ROW_HEIGHT - 1, view.width, ROW_HEIGHT - 1]);
  context.rect(0, ROW_HEIGHT, view.width, height);
  context.clip();
  for (const [i, row] of rows.entries()) {
    const top = ROW_HEIGHT * (i + 1) - Math.round(scrolled);
    if (top > 0 && top < height) drawRow(pen, row, view, waves, top);
  }
  for (const name of ['marker', 'cursor'] as const) {
    const time = timeline[name];
    context.fillStyle = inks[name];
    if (time !== undefined) context.fillRect(Math.floor(xOf(view, time)), 0, 1.5, height);
  }
}
