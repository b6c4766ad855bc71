/** An FPGA board, made of ordinary parts as its front says. */
import { fault } from '../../diagnostics/diagnostic.ts';
import { suggestName } from '../../diagnostics/nearest.ts';
import type { Design } from '../../kernel/logic.ts';
import type { Pin, Wirable } from '../../kernel/pin.ts';
import { button } from '../../parts/button.ts';
import { hd44780 } from '../../parts/hd44780.ts';
import { type LedArray, ledArray } from '../../parts/led-array.ts';
import { sevenSegment } from '../../parts/seven-segment.ts';
import { toggleSwitch } from '../../parts/toggle-switch.ts';
import { pinsOf } from '../../synth/boards/board.ts';
import { boardNamed, FPGA_BOARDS } from '../../synth/boards/index.ts';
import type { Sim } from '../../testbench/sim.ts';
import { type BitsOn, type PinFile, placeDesign } from './fpga-pins.ts';
import type { BoardFront, FrontItem } from './fronts/front.ts';
import { FRONTS } from './fronts/index.ts';
import { multisync } from './multisync.ts';
import type { Panel, Widget } from './panel.ts';
import { serialTerminal } from './terminal.ts';

export interface De2Options {
  /** What the design uses things for, by the names printed on the board: `{ KEY0: 'start', HEX3: 'level' }`. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Keys of the user's keyboard, by the same names, in place of the board's usual ones. */
  readonly keys?: Readonly<Record<string, string>>;
}

/** `KEY[0]` is printed as KEY0. */
const printed = (name: string): string => name.replace(/[[\]]/g, '');
const signalOf = (name: string): string => name.replace(/\[.*/, '');

class WiredBoard {
  readonly #sim: Sim;
  readonly #front: BoardFront;
  readonly #on: BitsOn;
  readonly #options: De2Options;
  readonly #leds = new Map<string, LedArray>();

  constructor(sim: Sim, front: BoardFront, on: BitsOn, options: De2Options) {
    this.#sim = sim;
    this.#front = front;
    this.#on = on;
    this.#options = options;
  }

  /** The names of a signal's pins, the lowest bit first. */
  #bitsOf(signal: string): string[] {
    return pinsOf(this.#front.board).flatMap((pin) => (pin.signal === signal ? [pin.name] : []));
  }

  #activeLevel(name: string): 0 | 1 {
    return this.#front.board.signals[signalOf(name)].activeLow ? 0 : 1;
  }

  #join(name: string, other: Pin): void {
    const pin = this.#on(name);
    if (pin) this.#sim.connect(pin, other);
  }

  #joinAll(signal: string, pins: readonly Pin[]): void {
    for (const [bit, name] of this.#bitsOf(signal).entries()) this.#join(name, pins[bit]);
  }

  #label(name: string): string {
    const use = this.#options.labels?.[name];
    return use ? `${name}\n${use}` : name;
  }

  startClocks(): void {
    for (const [name, { megahertz }] of Object.entries(this.#front.board.signals)) {
      const port = megahertz && this.#on(name);
      if (port) this.#sim.clock(port, `${megahertz}MHz`);
    }
  }

  widget(item: FrontItem): Widget {
    if ('row' in item) return { kind: 'row', of: item.row.map((inner) => this.widget(inner)) };
    if ('column' in item) return { kind: 'column', of: item.column.map((inner) => this.widget(inner)) };
    if ('button' in item) return this.#button(item.button, item.key);
    if ('switch' in item) return this.#switch(item.switch);
    if ('led' in item) return this.#led(item.led, item.colour);
    return 'digit' in item ? this.#digit(item.digit) : this.#scanned(item.segments, item.point, item.anodes);
  }

  #button(pin: string, key: string): Widget {
    const name = printed(pin);
    const part = this.#sim.add(button(this.#front.buttonsBounce ? {} : { bounce: '0ms' }), { name });
    const pressed = this.#activeLevel(pin);
    this.#sim.tie(part.b, pressed);
    if (pressed) this.#sim.tie(part.a, 'pulldown');
    this.#join(pin, part.a);
    const { keys = { [name]: key } } = this.#options;
    return {
      kind: 'button',
      part,
      label: this.#label(name),
      key: keys[name],
      colour: '#30343a',
      hold: this.#front.hold,
    };
  }

  #switch(pin: string): Widget {
    const name = printed(pin);
    const part = this.#sim.add(toggleSwitch(), { name });
    this.#sim.tie(part.whenOn, 1);
    this.#sim.tie(part.whenOff, 0);
    this.#sim.tie(part.common, 'pulldown');
    this.#join(pin, part.common);
    return { kind: 'switch', part, label: name, key: this.#options.keys?.[name] };
  }

  #led(pin: string, colour: string): Widget {
    const signal = signalOf(pin);
    const bits = this.#bitsOf(signal);
    let part = this.#leds.get(signal);
    if (!part) {
      part = this.#sim.add(ledArray({ count: bits.length, litWhen: this.#activeLevel(pin) }), { name: signal });
      this.#leds.set(signal, part);
      this.#joinAll(signal, part.pins);
    }
    const lights = { [colour]: part.lights[bits.indexOf(pin)] };
    return { kind: 'lamps', label: printed(pin), lamps: [{ at: [0, 0], lights, size: 0.8 }] };
  }

  #digit(name: string): Widget {
    const part = this.#sim.add(sevenSegment(), { name });
    this.#joinAll(name, [...part.segments, part.point]);
    return { kind: 'digits', part, label: this.#label(name) };
  }

  #scanned(segments: string, point: string, anodes: string): Widget {
    const selects = this.#bitsOf(anodes).reverse();
    const selectedWhen = this.#activeLevel(anodes);
    const part = this.#sim.add(sevenSegment({ digits: selects.length, selectedWhen }), { name: segments });
    this.#joinAll(segments, part.segments);
    this.#join(point, part.point);
    for (const [digit, name] of selects.entries()) {
      // The vendor's tools pull an unused pin down, which is enough to turn a digit's transistor on.
      if (this.#on(name)) this.#join(name, part.commons[digit]);
      else this.#sim.tie(part.commons[digit], 0);
    }
    return { kind: 'digits', part, label: this.#label(segments) };
  }

  lcd(): Widget[] {
    const { lcd } = this.#front;
    if (!lcd || !this.#on(lcd.e)) return [];
    const part = this.#sim.add(hd44780({ timing: 'warn' }), { name: 'LCD' });
    for (const name of ['rs', 'rw', 'e'] as const) this.#join(lcd[name], part[name]);
    this.#joinAll(lcd.data, part.data);
    return [{ kind: 'lcd', part, label: 'LCD' }];
  }

  vga(): Widget[] {
    const { vga } = this.#front;
    const [hsync, vsync, blankN] = [vga?.hsync, vga?.vsync, vga?.blankN].map((name) =>
      name ? this.#on(name) : undefined,
    );
    if (!vga || !hsync || !vsync) return [];
    const ground = this.#sim.pin('ground');
    ground.drive(0);
    const [red, green, blue] = [vga.red, vga.green, vga.blue].map((channel): Wirable => {
      const names = this.#bitsOf(channel).reverse();
      // Low bits that the design leaves out hardly count, and the monitor is far quicker on the design's bits alone.
      const used = names.slice(0, Math.max(1, 1 + names.findLastIndex((name) => this.#on(name)))).reverse();
      return this.#on(...used) ?? used.map((name) => this.#on(name) ?? ground);
    });
    return [
      { kind: 'screen', part: this.#sim.add(multisync({ hsync, vsync, red, green, blue, blankN })), label: 'VGA' },
    ];
  }

  terminal(): Widget[] {
    const { serial } = this.#front;
    const [tx, rx] = serial ? [this.#on(serial.tx), this.#on(serial.rx)] : [];
    if (!serial || !(tx || rx)) return [];
    return [{ kind: 'terminal', part: this.#sim.add(serialTerminal({ tx, rx }, serial.baud)), label: 'Serial' }];
  }
}

function frontNamed(name: string): BoardFront {
  const front = FRONTS.find(({ board }) => board === boardNamed(name));
  if (front) return front;
  throw fault('unknown-board', `there is no board ${name}`, suggestName(name, Object.keys(FPGA_BOARDS)));
}

/** With no file of pins, a port goes where the board has a signal of its name. */
function wireBoard(sim: Sim, design: Design, front: BoardFront, options: De2Options, file?: PinFile): Widget {
  const rows: Widget[] = [];
  // The design must not see the board half wired.
  sim.together(() => {
    const board = new WiredBoard(sim, front, placeDesign(sim, design, front.board, front.restsHigh, file), options);
    board.startClocks();
    const screens = [...board.vga(), ...board.lcd(), ...board.terminal()];
    if (screens.length > 0) rows.push({ kind: 'row', of: screens });
    rows.push(...front.rows.map((item) => board.widget(item)));
  });
  return { kind: 'column', label: front.board.name, board: front.colour, of: rows };
}

/** Puts a design on a board such as `'basys-3'`, each port where that has a signal of its name, and gives its front. */
export function fpgaBoard(sim: Sim, design: Design, board: string, options: De2Options = {}): Widget {
  return wireBoard(sim, design, frontNamed(board), options);
}

/** `fpgaBoard` for the DE2-115. */
export function de2_115(sim: Sim, design: Design, options: De2Options = {}): Widget {
  return fpgaBoard(sim, design, 'de2-115', options);
}

/** The panel for Verilog that has none of its own. */
export const fpgaPanel = (board: string, pins?: PinFile): Panel<'design'> => ({
  title: board,
  build: (sim, { design }) => wireBoard(sim, design, frontNamed(board), {}, pins),
});
