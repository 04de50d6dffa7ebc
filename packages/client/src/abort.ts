export interface AbortListener {
  aborted(signal: AbortSignal): void;
}

/** The listeners of one signal. They share one event listener, as Node warns of a leak past ten. */
class Listeners extends Set<AbortListener> {
  handleEvent(event: Event): void {
    for (const listener of this) listener.aborted(event.target as AbortSignal);
  }
}

const bySignal = new Map<AbortSignal, Listeners>();

/** Pair each call with `removeAbortListener`, also after the signal has fired. */
export function addAbortListener(signal: AbortSignal, listener: AbortListener): void {
  let listeners = bySignal.get(signal);
  if (listeners === undefined) {
    listeners = new Listeners();
    bySignal.set(signal, listeners);
    signal.addEventListener('abort', listeners);
  }
  listeners.add(listener);
}

export function removeAbortListener(signal: AbortSignal, listener: AbortListener): void {
  const listeners = bySignal.get(signal);
  if (!listeners?.delete(listener) || listeners.size > 0) return;
  bySignal.delete(signal);
  signal.removeEventListener('abort', listeners);
}
