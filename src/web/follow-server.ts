/** A page's side of the server's `changes`. */
export interface ServerFollower {
  /** The site may have changed. Calls do not overlap. */
  changed(): Promise<void>;
  connected(isConnected: boolean): void;
  /** A change is on its way. */
  rebuilding?(): void;
}

/** The browser keeps trying a server that has gone, so one that comes back on its port is found again. */
export function followServer({ changed, connected, rebuilding }: ServerFollower): void {
  const source = new EventSource('changes');
  let last = Promise.resolve();
  source.onerror = () => connected(false);
  source.addEventListener('rebuilding', () => rebuilding?.());
  source.onmessage = () => {
    connected(true);
    last = last.then(changed).catch(() => connected(false));
  };
}
