/**
 * Puts each scope's items in an order in which registers can be updated in place: whatever reads a slot comes before
 * the store to it. Where that is circular, as when two registers swap, one old value is first copied to a local,
 * or, if the store is rare, the new value is put aside until the end.
 */
import { type Expr, LOCAL, type Storage, storageOf } from '../graph/expr.ts';
import { CodeBranch, type CodeItem, type CodeScope, Computation, holderOf, Store } from './tree.ts';

const changesState = (item: CodeItem): boolean =>
  item instanceof Store || (item instanceof CodeBranch && item.changesState);

function noteReaders(loads: readonly Computation[], stores: readonly Store[]): void {
  const writers = new Map<Storage | undefined, Map<CodeScope, Map<CodeItem, Store[]>>>();
  for (const store of stores) {
    const { target } = store;
    if ('kind' in target && target.kind !== 'write') continue;
    const storage = 'kind' in target ? target.memory : (target as Expr);
    const byScope = writers.get(storage) ?? new Map<CodeScope, Map<CodeItem, Store[]>>();
    writers.set(storage, byScope);
    for (let item: CodeItem | undefined = store; item; item = item.scope.branch) {
      const items = byScope.get(item.scope) ?? new Map<CodeItem, Store[]>();
      byScope.set(item.scope, items);
      if (!items.get(item)?.push(store)) items.set(item, [store]);
    }
  }
  for (const load of loads) {
    const byScope = writers.get(storageOf(load.expr));
    for (let item: CodeItem | undefined = holderOf(load); byScope && item; item = item.scope.branch) {
      for (const [writer, held] of byScope.get(item.scope) ?? [])
        if (writer !== item) writer.readers.push({ item, load, stores: held });
    }
  }
}

const areRare = (stores: readonly Store[], within: CodeScope): boolean =>
  stores.reduce((sum, { scope }) => sum + scope.likelihood, 0) <= 0.5 * within.likelihood;

function orderScope(scope: CodeScope, misplaced: Set<number>): void {
  const ordered: CodeItem[] = [];
  const open = (item: CodeItem): { item: CodeItem; before: CodeItem[] } => {
    item.progress = 'open';
    const readers = item.readers
      .filter(({ load, stores }) => !load.snapshot && !stores.every(({ postponed }) => postponed))
      .map((reader) => reader.item);
    // Other stores go first, so that values are not held in locals while those run.
    return { item, before: [...readers.filter(changesState), ...item.needs, ...readers].reverse() };
  };
  for (const root of scope.items) {
    for (const stack = root.progress === 'unseen' ? [open(root)] : []; stack.length > 0; ) {
      const { item, before } = stack[stack.length - 1];
      const next = before.pop();
      if (next) {
        if (next.progress === 'unseen') stack.push(open(next));
        continue;
      }
      const snapshots = new Map<Expr, Computation>();
      for (const { item: reader, load, stores } of item.readers) {
        if (reader.progress === 'done' || load.snapshot || stores.every(({ postponed }) => postponed)) continue;
        if (load.expr.op === 'load' && load.expr.aux !== LOCAL && areRare(stores, scope)) {
          for (const store of stores) store.postponed = true;
          continue;
        }
        if (load.expr.op === 'read') misplaced.add(load.expr.aux);
        load.snapshot = snapshots.get(load.expr) ?? new Computation(scope, load.expr);
        load.snapshot.uses++;
        snapshots.set(load.expr, load.snapshot);
      }
      for (const snapshot of snapshots.values()) ordered.push(snapshot);
      ordered.push(item);
      item.progress = 'done';
      stack.pop();
    }
  }
  scope.items = ordered;
  for (const item of ordered) if (item instanceof CodeBranch) for (const arm of item.arms) orderScope(arm, misplaced);
}

/** Returns the memories for which there is no such order. */
export function orderItems(root: CodeScope, loads: readonly Computation[], stores: readonly Store[]): Set<number> {
  const misplaced = new Set<number>();
  noteReaders(loads, stores);
  orderScope(root, misplaced);
  return misplaced;
}
