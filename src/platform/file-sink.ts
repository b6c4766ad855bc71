import { closeSync, openSync, statSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { fault } from '../diagnostics/diagnostic.ts';
import { FstWriter } from '../waves/fst/writer.ts';
import { VcdParser } from '../waves/vcd-parser.ts';
import type { ByteSink, Rewrite } from '../waves/vcd-writer.ts';
import { type Destination, destinationOf } from './destination.ts';
import { DraftFile } from './draft.ts';
import { readInPieces, withFile, writeAll } from './files.ts';
import { beforeProcessEnds } from './hang-up.ts';
import { replaceFile, replaceWith } from './write-whole.ts';

const WAVEFORM_NAME = /\.(vcd|fst)$/i;

/** Gives the finished VCD text to `take`, a piece at a time. */
type Text = (take: (piece: Uint8Array) => void) => void;

const textOf =
  (draft: string, { head = new Uint8Array(0), replacing = 0, revise }: Partial<Rewrite> = {}): Text =>
  (take) => {
    take(head);
    readInPieces(draft, replacing, (piece) =>
      take(revise ? Buffer.from(revise(piece.toString('latin1')), 'latin1') : piece),
    );
  };

function writeFst(path: string, text: Text): void {
  // Not imported, which every run would pay for.
  const zlib = process.getBuiltinModule('node:zlib');
  withFile(path, 'w', (descriptor) => {
    const writer = new FstWriter((bytes) => writeAll(descriptor, bytes), {
      zlib: (bytes) => zlib.deflateSync(bytes, { level: 4 }),
      gzip: (bytes) => zlib.gzipSync(bytes),
    });
    const parser = new VcdParser('the recording', writer);
    text((piece) => parser.push(piece));
    parser.finish();
    if (parser.notes.length > 0) throw new Error(parser.notes[0]);
    const header = writer.finish();
    writeSync(descriptor, header, 0, header.length, 0);
  });
}

/** Makes the waveform from the draft of its text. */
function deliver(draft: string, { path, direct }: Destination, isFst: boolean, rewrite: Rewrite | undefined): void {
  const text = textOf(draft, rewrite);
  const copy = (from: Text, to: string): void =>
    withFile(to, 'a', (descriptor) => from((piece) => writeAll(descriptor, piece)));
  if (direct) {
    // FST's header is known last, and a pipe cannot go back to it.
    replaceWith(draft, (converted) => writeFst(converted, text));
    copy(textOf(draft), path);
  } else if (isFst) replaceWith(path, (converted) => writeFst(converted, text));
  else if (rewrite) replaceWith(path, (revised) => copy(text, revised));
  else replaceFile(draft, path);
}

/**
 * Takes VCD text for a file, which gets its name only once it is whole. A device or a pipe is written directly. For a
 * name that ends in `.fst`, the text is converted at the end, when all the signals are known.
 */
export function openFileSink(path: string): ByteSink {
  const explained = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw fault('cannot-write', `cannot write ${path}: ${(error as Error).message}`, 'choose another path');
    }
  };
  const destination = explained(() => destinationOf(path));
  const size = destination.direct ? 0 : statSync(path, { throwIfNoEntry: false })?.size;
  // `--vcd top.v other.v` is an easy slip.
  if (size && !WAVEFORM_NAME.test(path) && !WAVEFORM_NAME.test(destination.path))
    throw fault('cannot-write', `${path} exists and is not a waveform`, 'give a name that ends in .vcd or .fst');
  const isFst = /\.fst$/i.test(path);
  return explained(() => {
    const sink = destination.direct && !isFst ? directSink(destination.path) : draftSink(destination, isFst);
    return {
      rewritable: sink.rewritable,
      ifCutShort: sink.ifCutShort,
      write: (bytes) => explained(() => sink.write(bytes)),
      close: (rewrite) => explained(() => sink.close(rewrite)),
    };
  });
}

function directSink(path: string): ByteSink {
  const descriptor = openSync(path, 'a');
  return { write: (bytes) => writeAll(descriptor, bytes), close: () => closeSync(descriptor) };
}

function draftSink(destination: Destination, isFst: boolean): ByteSink {
  if (statSync(destination.path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
  const draft = new DraftFile(
    destination.direct ? process.getBuiltinModule('node:os').tmpdir() : dirname(destination.path),
  );
  let state: 'open' | 'failed' | 'closed' = 'open';
  const close = (rewrite?: Rewrite): void => {
    if (state === 'closed') return;
    const whole = state === 'open' && draft.size > 0;
    state = 'closed';
    try {
      draft.end((path) => whole && deliver(path, destination, isFst, rewrite));
    } finally {
      forget();
    }
  };
  let finish: () => void = close;
  const forget = beforeProcessEnds(() => finish());
  return {
    rewritable: true,
    ifCutShort(act) {
      finish = act;
    },
    write(bytes) {
      if (state !== 'open') return;
      try {
        draft.write(bytes);
      } catch (error) {
        state = 'failed';
        close();
        throw error;
      }
    },
    close,
  };
}
