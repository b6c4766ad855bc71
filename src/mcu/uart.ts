import type { UartConfig } from './chip.ts';
import type { Core } from './core.ts';
import { firmwareFault, notModelled } from './faults.ts';
import type { ClockDomain } from './power.ts';
import { type Bit, type IoRegister, numberOf, registersOf } from './registers.ts';
import { type FrameFormat, type ReceivedFrame, Receiver, Transmitter } from './uart-line.ts';

interface Received extends ReceivedFrame {
  /** Frames were lost just before this one. */
  readonly overrun: boolean;
}

/** By the UCSZ bits. */
const DATA_BITS = [5, 6, 7, 8, undefined, undefined, undefined, 9];

/** A UART, or a USART in its asynchronous mode. */
export class Uart {
  readonly #core: Core;
  readonly #clock: ClockDomain;
  /** A USART buffers two frames, and a third can wait in its shift register. A UART buffers one. */
  readonly #isUsart: boolean;
  readonly #status: Record<'RXC' | 'TXC' | 'UDRE' | 'FE' | 'DOR' | 'RXB8', Bit> & { UPE?: Bit };
  readonly #control: Record<'RXEN' | 'TXEN' | 'TXB8', Bit> & Partial<Record<'CHR9' | 'U2X' | 'USBS', Bit>>;
  readonly #size: Bit[];
  readonly #parity: Bit[];
  readonly #data: IoRegister;
  readonly #transmitter: Transmitter;
  readonly #receiver: Receiver;
  #rate = 0;
  /** The cycle at which the baud clock last started. */
  #origin = 0;
  #toSend: number | undefined;
  #received: Received[] = [];
  #lastRead = 0;
  #lost = false;

  constructor(core: Core, { number, rx, tx }: UartConfig) {
    const { registers, cpu } = core;
    const n = number ?? '';
    this.#core = core;
    this.#clock = core.power.domain(`PRUSART${n}`);
    this.#isUsart = number !== undefined;
    const status = {
      RXC: registers.bit(`RXC${n}`, 'status'),
      TXC: registers.bit(`TXC${n}`, 'flag'),
      UDRE: registers.bit(`UDRE${n}`, 'status'),
      FE: registers.bit(`FE${n}`, 'status'),
      DOR: registers.bit(`DOR${n}`, 'status'),
      RXB8: registers.bit(`RXB8${n}`, 'status'),
      UPE: registers.optionalBit(`UPE${n}`, 'status'),
    };
    this.#status = status;
    this.#control = {
      RXEN: registers.bit(`RXEN${n}`),
      TXEN: registers.bit(`TXEN${n}`),
      TXB8: registers.bit(`TXB8${n}`),
      CHR9: registers.optionalBit(`CHR9${n}`),
      U2X: registers.optionalBit(`U2X${n}`),
      USBS: registers.optionalBit(`USBS${n}`),
    };
    this.#size = registers.field(`UCSZ${n}`);
    this.#parity = registers.field(`UPM${n}`);
    for (const bit of [status.UDRE, ...this.#size.slice(0, 2)]) bit.on = true;

    this.#transmitter = new Transmitter(this.#clock, core.pad(tx), () => this.#sent());
    this.#receiver = new Receiver(
      core,
      this.#clock,
      core.pad(rx),
      () => this.#started(),
      (frame) => this.#arrived(frame),
    );
    this.#data = registers.whole(`UDR${n}`);
    this.#data.reader = () => this.#read();
    this.#data.afterWrite.push((byte) => this.#write(byte));
    this.#addRate(`UBRR${n}`);
    for (const register of registersOf([...Object.values(this.#control), ...this.#size, ...this.#parity])) {
      register.afterWrite.push(() => this.#configure());
      this.#clock.holds([register, this.#data]);
    }

    // The vectors of a chip's only USART may have no number.
    const name = !this.#isUsart ? 'UART' : core.chip.vectors.includes('USART_RX') ? 'USART' : `USART${n}`;
    cpu.addSource(`${name}_RX`, { enable: registers.bit(`RXCIE${n}`), pending: () => status.RXC.on });
    cpu.addSource(`${name}_UDRE`, { enable: registers.bit(`UDRIE${n}`), pending: () => status.UDRE.on });
    cpu.addFlagSource(`${name}_TX`, registers.bit(`TXCIE${n}`), status.TXC);
  }

  #addRate(name: string): void {
    const add = (suffix: string, shift: number, mask: number): IoRegister => {
      const register = this.#core.registers.whole(name + suffix);
      register.reader = () => (this.#rate >> shift) & mask;
      register.afterWrite.push((written) => {
        if (written > mask) {
          throw firmwareFault('bad-value', `${written} does not fit ${register.name}`, `write at most ${mask}`);
        }
        this.#rate = (this.#rate & ~(mask << shift)) | (written << shift);
        this.#origin = this.#clock.cycle;
        this.#configure();
      });
      return register;
    };
    if (add('', 0, 0xfff).max === 0xff) return;
    add('L', 0, 0xff);
    add('H', 8, 0x0f);
  }

  get #format(): FrameFormat {
    const { CHR9, U2X, USBS } = this.#control;
    const dataBits = CHR9 ? (CHR9.on ? 9 : 8) : DATA_BITS[numberOf(this.#size)];
    const parity = numberOf(this.#parity);
    if (dataBits === undefined) throw notModelled(`the reserved character size UCSZ = ${numberOf(this.#size)}`);
    if (parity === 1) throw notModelled('the reserved parity mode UPM = 1');
    return {
      dataBits,
      parity: parity === 0 ? undefined : parity & 1,
      stopBits: USBS?.on ? 2 : 1,
      cyclesASample: this.#rate + 1,
      samplesABit: U2X?.on ? 8 : 16,
    };
  }

  #configure(): void {
    const { RXEN, TXEN } = this.#control;
    this.#transmitter.own(TXEN.on || this.#transmitter.busy);
    this.#receiver.configure(RXEN.on ? this.#format : undefined, this.#origin);
    if (RXEN.on || !this.#isUsart) return;
    this.#received = [];
    this.#showReceived();
  }

  #write(byte: number): void {
    const { TXEN, TXB8 } = this.#control;
    if (!TXEN.on || this.#toSend !== undefined) {
      throw firmwareFault(
        'byte-lost',
        `${this.#data.name} is written while ${TXEN.on ? 'it is still full' : 'the transmitter is off'}`,
        TXEN.on ? 'wait for UDRE before each write' : 'set TXEN first',
      );
    }
    this.#toSend = byte | (TXB8.on ? 0x100 : 0);
    this.#status.UDRE.on = false;
    if (!this.#transmitter.busy) this.#sent();
  }

  /** The shift register is free. */
  #sent(): void {
    if (this.#toSend === undefined) {
      this.#status.TXC.on = true;
      this.#transmitter.own(this.#control.TXEN.on);
      return;
    }
    this.#transmitter.send(this.#toSend, this.#format, this.#origin);
    this.#toSend = undefined;
    this.#status.UDRE.on = true;
  }

  #started(): void {
    if (this.#received.length < 3) return;
    this.#received.pop();
    this.#lost = true;
  }

  #arrived(frame: ReceivedFrame): void {
    if (!this.#isUsart && this.#received.length > 0) {
      this.#lost = true;
      return;
    }
    this.#received.push({ ...frame, overrun: this.#lost });
    this.#lost = false;
    this.#showReceived();
  }

  #read(): number {
    this.#lastRead = this.#received.shift()?.data ?? this.#lastRead;
    if (this.#isUsart) this.#showReceived();
    else {
      // A UART's error bits stay until the next frame, and an overrun shows only once the good byte has been read.
      this.#status.RXC.on = false;
      if (this.#lost) this.#status.DOR.on = true;
      this.#lost = false;
    }
    return this.#lastRead & 0xff;
  }

  #showReceived(): void {
    const { RXC, FE, DOR, RXB8, UPE } = this.#status;
    const frame = this.#received.at(0);
    RXC.on = frame !== undefined;
    FE.on = frame?.framingError ?? false;
    DOR.on = frame?.overrun ?? false;
    RXB8.on = (frame?.data ?? 0) > 0xff;
    if (UPE) UPE.on = frame?.parityError ?? false;
  }
}
