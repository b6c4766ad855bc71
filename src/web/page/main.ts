/** The page of `pinbench play`. It draws what the worker reports, and sends it what the player does. */
import { followServer } from '../follow-server.ts';
import {
  type Command,
  type Manifest,
  MOST_PRINTED,
  type PanelFrame,
  type Report,
  type WidgetState,
} from '../protocol.ts';
import { html, setText } from './dom.ts';
import { Stage } from './stage.ts';
import { Status } from './status.ts';
import { Toolbar } from './toolbar.ts';
import { WavesPane } from './waves-pane.ts';

const MOST_NOTICES = 50;
const SERVER_GONE = 'pinbench play has stopped, so neither Restart nor saving a source can load the board again.';
const REBUILDING = 'A source has changed, and is being compiled. Until that is done, this is the old design.';

let manifest: Manifest;
let worker: Worker | undefined;
/** What has come since the screen was last drawn. */
let waiting: (PanelFrame & { states: Map<number, WidgetState> }) | undefined;

const tell = (command: Command): void => worker?.postMessage(command);
const stage = new Stage((input) => tell({ type: 'input', ...input }));
const toolbar = new Toolbar({
  change() {
    tell({ type: 'pace', ...toolbar.pace });
    stage.sound.silence(toolbar.muted || toolbar.pace.paused);
  },
  step: (span) => tell({ type: 'step', span }),
  restart,
});
const waves = new WavesPane(tell);
const status = new Status();
const server = html('div', { role: 'status' });
const title = html('h1');
const rules = html('div', { class: 'rules' });
const [errors, warnings] = [html('div', { role: 'alert' }), html('div', { class: 'warnings' })];
const printed = html('pre', {
  class: 'printed',
  'aria-label': 'What the design printed',
  role: 'log',
  'aria-live': 'off',
});

function notice(kind: 'error' | 'warning' | 'finished', text: string): void {
  const list = kind === 'warning' ? warnings : errors;
  if (list.childElementCount < MOST_NOTICES) list.append(html('pre', { class: `notice ${kind}` }, text));
  if (kind === 'warning') return;
  drawFrame();
  stage.element.classList.toggle('failed', kind === 'error');
  stage.sound.stop();
  toolbar.showStopped();
  status.stopped();
  waves.stop();
}

function drawFrame(): void {
  if (!waiting) return;
  stage.show(waiting.states);
  stage.showHeld(waiting.pending?.held);
  toolbar.show(waiting);
  waiting = undefined;
}

function receive(report: Report): void {
  if (report.type === 'built') stage.draw(report.view);
  else if (report.type === 'signals' || report.type === 'recording' || report.type === 'waves' || report.type === 'why')
    waves.receive(report);
  else if (report.type === 'frame') {
    status.running(report.pending, report.paused);
    if (!waiting) requestAnimationFrame(drawFrame);
    waiting = { ...report, states: new Map([...(waiting?.states ?? []), ...report.states]) };
    // A hidden page draws nothing, and would hold a note for ever.
    if (document.hidden) drawFrame();
  } else if (report.type === 'printed') {
    const follows = printed.scrollTop + printed.clientHeight >= printed.scrollHeight - 20;
    setText(printed, (printed.textContent + report.text).slice(-MOST_PRINTED));
    if (follows) printed.scrollTop = printed.scrollHeight;
  } else notice(report.type, report.text);
}

/** A new worker for each power-up, so that even a board that hangs can be restarted. */
function restart(): void {
  worker?.terminate();
  worker = undefined;
  waiting = undefined;
  for (const list of [errors, warnings, printed]) list.replaceChildren();
  stage.element.classList.remove('failed');
  stage.sound.stop();
  status.starting();
  for (const warning of manifest.warnings) notice('warning', warning);
  if (manifest.error !== undefined) {
    notice('error', manifest.error);
    return;
  }
  const started = new Worker('worker.js', { type: 'module' });
  started.onmessage = ({ data }: MessageEvent<Report>) => started === worker && receive(data);
  started.onerror = ({ message }) => notice('error', `error: ${message ?? 'the simulation could not be loaded'}`);
  worker = started;
  const given = new URLSearchParams(location.search).get('seed');
  const seed = given ? Number(given) : Math.floor(Math.random() * 2 ** 31);
  tell({
    type: 'start',
    designs: manifest.designs,
    sources: manifest.sources,
    chosen: toolbar.chosen,
    seed,
    pace: toolbar.pace,
    switches: stage.switches,
  });
  waves.start();
}

async function load(): Promise<void> {
  const fetched: Manifest = await (await fetch('board.json')).json();
  if (JSON.stringify(fetched) === JSON.stringify(manifest)) return;
  manifest = fetched;
  document.title = `${manifest.title} · pinbench`;
  setText(title, manifest.title);
  rules.replaceChildren(...manifest.rules.map((rule) => html('p', {}, rule)));
  toolbar.offer(manifest.choices);
  restart();
}

const heading = html('div', { class: 'heading' }, html('span', { class: 'brand' }, 'pinbench'), title);
document.body.replaceChildren(
  html('header', {}, heading, toolbar.element),
  html('main', {}, server, errors, toolbar.choices, stage.element, warnings, printed, waves.element, rules),
  status.element,
);
// After a click or a choice by mouse, the keyboard stays with the board.
document.body.addEventListener(
  'click',
  ({ detail, target }) => detail > 0 && (target as Element).closest<HTMLElement>('button, summary')?.blur(),
);
document.body.addEventListener(
  'change',
  ({ target }) => target instanceof HTMLSelectElement && target.matches(':hover') && target.blur(),
);

function showServer(text: string): void {
  if (server.textContent !== text) server.replaceChildren(...(text ? [html('pre', { class: 'notice' }, text)] : []));
}

status.starting();
load().then(
  () =>
    manifest.live &&
    followServer({
      changed: load,
      connected: (isConnected) => showServer(isConnected ? '' : SERVER_GONE),
      rebuilding: () => showServer(REBUILDING),
    }),
  (error: Error) => notice('error', `error: board.json could not be loaded: ${error.message}`),
);
