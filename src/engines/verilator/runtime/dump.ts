/** `$dumpfile` and `$dumpvars`, carried out by the recorder that writes every other waveform. */
import type { LogicHost } from '../../../kernel/logic.ts';
import type { FileSystem } from '../../files/open-files.ts';
import type { VerilatedLayout } from './model.ts';

export class Dump {
  readonly #layout: VerilatedLayout;
  readonly #host: LogicHost;
  readonly #files: FileSystem;
  #file = 'dump.vcd';
  readonly #chosen = new Set<string>();
  #state: 'unasked' | 'asked' | 'recording' = 'unasked';
  readonly #warned = new Set<string>();

  constructor(layout: VerilatedLayout, host: LogicHost, files: FileSystem) {
    this.#layout = layout;
    this.#host = host;
    this.#files = files;
  }

  /** One of the messages that build/adapt.ts has the dump tasks send. */
  obey(letter: string, text: string): void {
    if (letter === 'o')
      this.#warn(`${text} is ignored, so the waveform goes on to the end`, 'record a window with the vcd option');
    else if (this.#state === 'recording')
      this.#warn(
        'the waveform has begun, so a later $dumpfile or $dumpvars is ignored',
        'make all these calls at one time',
      );
    else if (letter === 'f') this.#file = text.replace(/^[\s\0]+/, '');
    else {
      const [scope, levels, ...names] = text.split(' ');
      this.#state = 'asked';
      for (const name of names.length > 0 ? names : [this.#layout.name]) this.#choose(scope, name, Number(levels));
    }
  }

  /** As in Verilog, a name is looked for in the caller's scope and then in each above it. */
  #choose(scope: string, name: string, levels: number): void {
    const above = scope.split('.');
    for (let depth = above.length; depth >= 0; depth--) {
      const path = [...above.slice(0, depth), name].join('.');
      let found = false;
      for (const variable of this.#layout.variables) {
        const full = `${this.#layout.name}.${variable.name}`;
        const isWord = variable.words && path.startsWith(`${full}[`) && /\[\d+\]$/.test(path);
        if (!isWord && full !== path && !full.startsWith(`${path}.`)) continue;
        found = true;
        const below = full.slice(path.length).split('.').length - 1;
        if (isWord) this.#chosen.add(variable.name + path.slice(full.length));
        else if (!variable.words && (levels === 0 || below <= levels)) this.#chosen.add(variable.name);
      }
      if (found) return;
    }
    this.#warn(
      `$dumpvars names ${name}, which holds no signal that can be recorded`,
      'name a module, a net or a register',
    );
  }

  #warn(message: string, mend: string): void {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#host.warn({ severity: 'warning', code: 'ignored-dump', message, mend });
  }

  finishInstant(): void {
    if (this.#state !== 'asked') return;
    this.#state = 'recording';
    if (this.#chosen.size === 0) return;
    const { variables } = this.#layout;
    const plain = variables.filter(({ words }) => !words);
    const everything = plain.length === this.#chosen.size && plain.every(({ name }) => this.#chosen.has(name));
    const path = this.#files.target(this.#file);
    if (path !== undefined && this.#host.record) this.#host.record(path, everything ? undefined : [...this.#chosen]);
    else this.#warn('$dumpvars is ignored, since there is nowhere to write', 'run the design in Node');
  }
}
