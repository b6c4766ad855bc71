/** TypeScript declarations for Verilog files: `counter.d.v.ts` beside `counter.v`, where TypeScript looks for it. */

import { existsSync, readFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { type CompileOptions, compile } from '../compile.ts';
import { type Diagnostic, fault, PinbenchError } from '../diagnostics/diagnostic.ts';
import { decodeText } from '../frontend/sources/decode.ts';
import { type ModuleOutline, surveyModules } from '../frontend/survey.ts';
import type { Design, Logic } from '../kernel/logic.ts';
import { Random } from '../values/random.ts';
import { dpiInterface } from './dpi-types.ts';
import { mainAmong } from './main-module.ts';
import { interfaceText, membersOfHandle } from './signal-types.ts';

export interface DeclarationFile {
  readonly path: string;
  readonly text: string;
  readonly upToDate: boolean;
}

const MARK = '// Written by `pinbench types`';

const declarationPath = (file: string): string => file.replace(/(\.\w+)$/, '.d$1.ts');

/** `uart_tx` gives `UartTx`. */
export function typeNameOf(module: string): string {
  const name = module.replace(/(?:^|[^a-zA-Z0-9]+)(.?)/g, (_, first: string) => first.toUpperCase());
  return /^[A-Z]/.test(name) && !/^(ReadonlySignal|ReadonlyVariable|Signal|CompiledDesign|Array|Map)$/.test(name)
    ? name
    : `Module${name}`;
}

/** An instance that is only looked at: it never powers up. */
function inspect(design: Design): Logic {
  const ignore = (): void => {};
  return design.instantiate({
    name: design.name,
    now: 0n,
    random: new Random(1),
    settings: { powerUp: 'zero', jump: false },
    inputs: new Map(),
    wakeAt: ignore,
    print: ignore,
    warn: ignore,
    finish: ignore,
  });
}

function interfaceOf(design: Design, typeName: string): string {
  const logic = inspect(design);
  const members = membersOfHandle(design, logic);
  logic.close?.();
  return interfaceText(typeName, members);
}

const mentionsDpi = (file: string): boolean => existsSync(file) && decodeText(readFileSync(file)).includes('"DPI');

async function declare(
  file: string,
  modules: readonly ModuleOutline[],
  options: CompileOptions,
): Promise<DeclarationFile | undefined> {
  const path = declarationPath(file);
  const old = existsSync(path) ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : undefined;
  const parts: string[] = [];
  const typeNames = new Map<ModuleOutline | undefined, string>();
  for (const module of modules) {
    if (!module.hasPorts) {
      parts.push(...[dpiInterface(options, module.name, typeNameOf(module.name), !mentionsDpi(file)) ?? []].flat());
      continue;
    }
    const design = await compile({ ...options, top: module.name }).catch((error) => {
      // A module that has an interface for a port cannot be a top, and so has no handle.
      if (!(error instanceof PinbenchError && error.code === 'unsupported-port')) throw error;
    });
    if (!design) continue;
    let typeName = typeNameOf(module.name);
    while ([...typeNames.values()].includes(typeName)) typeName += '_';
    typeNames.set(module, typeName);
    parts.push(interfaceOf(design, typeName));
    if (design.files.some(mentionsDpi))
      parts.push(...[dpiInterface(options, module.name, typeName, false) ?? []].flat());
  }
  if (parts.length === 0) return undefined;
  if (old !== undefined && !old.includes(MARK)) {
    throw fault('cannot-write', `${relative('.', path)} was not written by pinbench`, 'move it out of the way');
  }
  const main = mainAmong(modules);
  const handle = main?.hasPorts === false ? 'unknown' : typeNames.get(main);
  if (handle) parts.push(`declare const design: CompiledDesign<${handle}>;\nexport default design;\n`);
  const body = parts.join('\n');
  const imports = ['CompiledDesign', 'ReadonlySignal', 'ReadonlyVariable', 'Signal'].filter((name) =>
    body.includes(`: ${name}`),
  );
  const importing = imports.length > 0 ? `import type { ${imports.join(', ')} } from 'pinbench';\n` : '';
  const text = `${MARK} from ${basename(file)}. Do not edit.\n${importing}\n${body}`;
  return { path, text, upToDate: text === old };
}

/**
 * A declaration for each file that has a module with ports or a testbench that imports through DPI, or only for the file of `top` if that is given. One file's
 * errors do not stop the others.
 */
export async function declarationsOf(
  options: CompileOptions,
): Promise<{ declarations: DeclarationFile[]; errors: Diagnostic[] }> {
  const all = surveyModules(options).modules;
  const modules = all.filter(({ name, hasPorts }) => hasPorts || !all.some(({ uses }) => uses.has(name)));
  const chosen = modules.filter(({ name }) => options.top === undefined || name === options.top);
  const declarations: DeclarationFile[] = [];
  const errors = new Map<string, Diagnostic>();
  for (const file of new Set(chosen.map((module) => module.file))) {
    try {
      const own = modules.filter((module) => module.file === file);
      const declaration = await declare(file, own, options);
      if (declaration) declarations.push(declaration);
    } catch (error) {
      if (!(error instanceof PinbenchError)) throw error;
      // A fault in one module shows again in each that uses it.
      for (const diagnostic of error.diagnostics) errors.set(JSON.stringify(diagnostic), diagnostic);
    }
  }
  if (declarations.length + errors.size === 0 && !chosen.some(({ hasPorts }) => hasPorts)) {
    const what = options.top === undefined ? 'no module' : `no module ${options.top}`;
    throw fault('no-modules', `the sources hold ${what} with ports`, 'name the files of the design, or their folder');
  }
  return { declarations, errors: [...errors.values()] };
}
