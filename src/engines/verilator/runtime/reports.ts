/**
 * What a design prints and reports, kept until the kernel's time is that of the step that made it.
 *
 * Verilator prints `$error` and its kin as text and then calls a hook, so their messages are taken back out of the
 * output. It also runs on after `$finish` to the end of the instant, so whatever follows is dropped.
 */
import { type Diagnostic, fault, type PinbenchError } from '../../../diagnostics/diagnostic.ts';
import type { LogicHost } from '../../../kernel/logic.ts';
import { formatTime } from '../../../values/time.ts';
import { missingMemoryFile } from './memory-files.ts';
import { DESIGN_FILE, MARK, type VerilatedLayout } from './model.ts';

/** As in cpp/support.cpp. */
const [FINISH, STOP, FATAL, WARNING] = [0, 1, 2, 3];

const SEVERITY = `\\[[^\\]\\n]*\\] [%-](KINDS): ${DESIGN_FILE}:(\\d+): (?:Assertion failed in )?[^\\s:]*:? ?`;
const FAILURE = new RegExp(`^(.*)${SEVERITY.replace('KINDS', 'Error|Fatal')}(.*)$`, 's');
const REMARK = new RegExp(`${SEVERITY.replace('KINDS', 'Warning|Info')}(.*)\\n`);
const MARKED = new RegExp(`${MARK}(\\w)(.*?)${MARK}\\.\\n?`, 's');

/** Thrown through the WebAssembly code when it cannot go on. What went wrong is among the reports. */
export const UNWIND = Symbol('unwind');

/** `$dumpfile`, `$dumpvars` and the like, by the letter of their mark. */
export type DumpTask = (letter: string, text: string) => void;

type Warning = Omit<Diagnostic, 'severity'>;

interface Ending {
  /** None for `$finish`. */
  readonly failure?: () => unknown;
}

export class Reports {
  /** Drops all output, for evaluations that the design would not have made by itself. */
  muted = false;
  readonly #layout: VerilatedLayout;
  readonly #host: LogicHost;
  readonly #dump: DumpTask;
  readonly #decoder = new TextDecoder();
  #text = '';
  #textAfterEnd = '';
  #warnings: Warning[] = [];
  #ending: Ending | undefined;
  #endingTold = false;
  #monitored: string | undefined;
  #lastMonitored: string | undefined;

  constructor(layout: VerilatedLayout, host: LogicHost, dump: DumpTask) {
    this.#layout = layout;
    this.#host = host;
    this.#dump = dump;
  }

  get ended(): boolean {
    return this.#ending !== undefined;
  }

  get failed(): boolean {
    return this.#ending?.failure !== undefined;
  }

  print(bytes: Uint8Array): void {
    if (this.muted) return;
    const text = this.#decoder.decode(bytes, { stream: true });
    if (this.#ending) this.#textAfterEnd += text;
    else this.#text += text;
  }

  warn(warning: Warning): void {
    if (!this.#ending) this.#warnings.push(warning);
  }

  fail(failure: () => unknown): void {
    this.#ending ??= { failure };
  }

  /** Verilator's hooks. */
  report(kind: number, file: string, line: number, message: string): void {
    if (kind === FINISH) {
      if (!this.muted) this.#ending ??= {};
    } else if (kind === STOP) {
      if (!this.muted && !this.#ending) this.#stop(line);
    } else if (kind === WARNING && !/not found/.test(message)) {
      this.warn({ code: 'design-warning', message: file === DESIGN_FILE ? message : `${file}: ${message}` });
    } else {
      this.fail(() => (kind === FATAL || kind === WARNING ? this.#fatal(file, line, message) : this.#spinning()));
      throw UNWIND;
    }
  }

  #stop(line: number): void {
    const match = FAILURE.exec(this.#text);
    if (match) this.#text = match[1];
    const message = match?.[4].trimEnd().replace(/^'assert' failed\.$/, '') || 'an assertion failed';
    const place = this.#layout.places[line];
    this.fail(() => fault('design-error', `${message} (at ${formatTime(this.#host.now)})`, undefined, place));
  }

  #fatal(file: string, line: number, message: string): PinbenchError {
    if (/did not converge/.test(message)) {
      const { loops } = this.#layout;
      const culprit = loops.length > 0 ? `a loop through ${loops.slice(0, 6).join(', ')}` : 'a loop';
      return fault(
        'never-settles',
        `${this.#host.name} never settles at ${formatTime(this.#host.now)}: ${culprit} keeps changing`,
        'break the loop with a register or a delay',
      );
    }
    if (message.startsWith('$readmem file not found')) return missingMemoryFile(file);
    if (/^\$readmem/.test(message)) {
      const mend = 'give words in the right base, and only addresses that the memory has';
      return fault('bad-memory-file', message, mend, { file, line: line + 1 });
    }
    return fault('design-error', message, undefined, file === DESIGN_FILE ? this.#layout.places[line] : undefined);
  }

  #spinning(): PinbenchError {
    return fault(
      'never-settles',
      `a loop in ${this.#host.name} runs on and on at ${formatTime(this.#host.now)}, and no time passes`,
      'give the loop a delay, an event to wait for or a way out',
    );
  }

  /** Passes on all that is waiting, and throws if the design failed. */
  tell(): void {
    if (this.#text !== '') this.#tellText();
    if (this.#warnings.length > 0)
      for (const warning of this.#warnings.splice(0)) this.#host.warn({ severity: 'warning', ...warning });
    if (!this.#ending || this.#endingTold) return;
    this.#endingTold = true;
    if (this.#ending.failure) throw this.#ending.failure();
    const parts = this.#textAfterEnd.split(MARKED);
    for (let at = 1; at < parts.length; at += 3) if (parts[at] === 'm') this.#monitored = parts[at + 1];
    this.#host.finish();
  }

  #tellText(): void {
    const parts = this.#text.split(MARKED);
    this.#text = '';
    for (let at = 0; at < parts.length; at += 3) {
      if (parts[at] !== '') this.#tellPlainText(parts[at]);
      if (parts[at + 1] === 'm') this.#monitored = parts[at + 2];
      else if (parts[at + 1]) this.#dump(parts[at + 1], parts[at + 2]);
    }
  }

  #tellPlainText(text: string): void {
    const parts = text.split(REMARK);
    for (let at = 0; at < parts.length; at += 4) {
      const [plain, kind, line, message] = parts.slice(at, at + 4);
      if (plain !== '') this.#host.print(plain);
      if (kind === 'Info') this.#host.print(`${message}\n`);
      else if (kind) {
        const place = this.#layout.places[Number(line)];
        this.#host.warn({ severity: 'warning', code: 'design-warning', message, place });
      }
    }
  }

  /** `$monitor` sends its line twice, first without the time, and prints once an instant if that one has changed. */
  finishInstant(): void {
    if (this.#monitored === undefined) return;
    const [timeless, line] = this.#monitored.split(`${MARK}=`);
    this.#monitored = undefined;
    if (timeless !== this.#lastMonitored) this.#host.print(`${line}\n`);
    this.#lastMonitored = timeless;
  }

  /** Lets `final` blocks report after a `$finish`. */
  reopen(): void {
    this.#ending = undefined;
    this.#endingTold = false;
  }

  /** The function returned forgets what has been reported since. */
  checkpoint(): () => void {
    const [text, warnings, ending] = [this.#text, [...this.#warnings], this.#ending];
    return () => {
      [this.#text, this.#warnings, this.#ending] = [text, [...warnings], ending];
      this.#textAfterEnd = '';
    };
  }
}
