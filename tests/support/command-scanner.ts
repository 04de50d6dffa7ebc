export interface ScannedCommand {
  /** The name in upper case, then the arguments. Text has one character for each byte. */
  args: string[];
  /** Where it starts and ends in the latest chunk. It may have started in an earlier one. */
  start: number;
  end: number;
}

/** Finds the commands in what a client sends. It may join a stream midway. */
export class CommandScanner {
  #rest = '';

  scan(chunk: Buffer): ScannedCommand[] {
    const before = this.#rest.length;
    const text = this.#rest + chunk.toString('latin1');
    const header = /\*(\d+)\r\n/g;
    const commands: ScannedCommand[] = [];
    let done = 0;
    for (let match = header.exec(text); match; match = header.exec(text)) {
      const args: string[] = [];
      let at = header.lastIndex;
      while (args.length < Number(match[1])) {
        const lineEnd = text.indexOf('\r\n', at);
        const end = lineEnd + 2 + Number(text.slice(at + 1, lineEnd));
        if (lineEnd < 0 || end + 2 > text.length) break;
        args.push(text.slice(lineEnd + 2, end));
        at = end + 2;
      }
      if (args.length < Number(match[1])) break;
      args[0] = String(args[0]).toUpperCase();
      commands.push({ args, start: Math.max(0, match.index - before), end: at - before });
      header.lastIndex = done = at;
    }
    this.#rest = text.slice(done);
    return commands;
  }
}
