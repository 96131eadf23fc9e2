// The JavaScript half of the runtime: CodinGame's functions, and the part of node that bots use.
(native) => {
  "use strict";
  const MAIN = "main.js";
  const NEWLINE = 10;

  function inspect(value, depth = 0) {
    const inner = (item) => inspect(item, depth + 1);
    const list = (open, items, close) => (items.length ? `${open} ${items.join(", ")} ${close}` : open + close);
    if (typeof value === "string") return depth ? `'${value}'` : value;
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `[Function: ${value.name}]`;
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof Error) return `${value}\n${ownFrames(value).join("\n")}`;
    if (depth > 2) return Array.isArray(value) ? "[Array]" : "[Object]";
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return list("[", Array.from(value, inner), "]");
    if (value instanceof Set) return list(`Set(${value.size}) {`, Array.from(value, inner), "}");
    if (value instanceof Map) return list(`Map(${value.size}) {`, Array.from(value, (pair) => pair.map(inner).join(" => ")), "}");
    return list("{", Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`), "}");
  }

  function format(...values) {
    if (values.length > 1 && typeof values[0] === "string") {
      const first = values.shift();
      const fill = (mark) => (mark === "%%" ? "%" : values.length ? inspect(values.shift()) : mark);
      values.unshift(first.replace(/%[sdifoO%]/g, fill));
    }
    return values.map((value) => inspect(value)).join(" ");
  }

  class Buffer extends Uint8Array {
    static alloc = (length) => new Buffer(length);
    static allocUnsafe = Buffer.alloc;
    static concat = (parts) => new Buffer(parts.flatMap((part) => [...part]));

    static from(source) {
      if (typeof source !== "string") return new Buffer(source);
      return new Buffer([...unescape(encodeURIComponent(source))].map((byte) => byte.charCodeAt(0)));
    }

    toString(_encoding, start, end) {
      return native.decode(this.subarray(start, end));
    }

    slice(start, end) {
      return this.subarray(start, end);
    }
  }

  class EventEmitter {
    #listeners = new Map();

    listeners(event) {
      return this.#listeners.get(event) ?? [];
    }

    on(event, listener) {
      this.#listeners.set(event, [...this.listeners(event), listener]);
      return this;
    }

    off(event, listener) {
      this.#listeners.set(event, this.listeners(event).filter((other) => other !== listener));
      return this;
    }

    once(event, listener) {
      const wrapper = (...values) => (this.off(event, wrapper), listener(...values));
      return this.on(event, wrapper);
    }

    emit(event, ...values) {
      for (const listener of this.listeners(event)) listener.apply(this, values);
    }
  }
  EventEmitter.prototype.addListener = EventEmitter.prototype.on;
  EventEmitter.prototype.removeListener = EventEmitter.prototype.off;

  // Standard input. Reading with nothing unread ends the bot's turn.
  let unread = new Uint8Array();

  function take(most) {
    if (unread.length === 0) unread = native.read(0);
    const taken = unread.subarray(0, most(unread));
    unread = unread.subarray(taken.length);
    return taken;
  }

  function readLine() {
    const parts = [];
    for (let part; (part = take((bytes) => bytes.indexOf(NEWLINE) + 1 || bytes.length)).length; ) {
      parts.push(part);
      if (part.at(-1) === NEWLINE) return native.decode(parts[1] ? Buffer.concat(parts) : part).slice(0, -1);
    }
    return null;
  }

  const interfaces = new Set();

  class Interface extends EventEmitter {
    waiting = [];

    close() {
      if (interfaces.delete(this)) this.emit("close");
    }

    question(prompt, then) {
      native.write(1, prompt);
      return then ? void this.waiting.push(then) : new Promise((resolve) => this.waiting.push(resolve));
    }

    [Symbol.asyncIterator]() {
      const next = async () => ({ value: await this.question(""), done: !interfaces.has(this) });
      return { next, [Symbol.asyncIterator]: () => ({ next }) };
    }
  }

  function createInterface() {
    const lines = new Interface();
    interfaces.add(lines);
    return lines;
  }

  function readChunk() {
    const bytes = new Buffer(take((all) => all.length));
    return stdin.encoding ? bytes.toString() : bytes;
  }

  const stdin = Object.assign(new EventEmitter(), { fd: 0, encoding: null });
  stdin.resume = stdin.pause = stdin.unref = () => stdin;
  stdin[Symbol.asyncIterator] = async function* () {
    for (;;) yield readChunk();
  };
  stdin.setEncoding = (encoding) => Object.assign(stdin, { encoding });
  const stream = (fd) => ({ fd, write: (text, then) => (native.write(fd, text), then?.call?.(), true) });

  const timers = new Map();
  let timerCount = 0;

  function later(action, delay, values, repeats) {
    const id = ++timerCount;
    const arm = () => timers.set(id, { due: performance.now() + (delay || 0), run });
    const run = () => (repeats ? arm() : timers.delete(id), action(...values));
    arm();
    return id;
  }

  const nanoseconds = () => Math.round(performance.now() * 1e6);
  const process = {
    stdin,
    stdout: stream(1),
    stderr: stream(2),
    argv: ["node", `/${MAIN}`],
    env: {},
    exit: (status) => native.exit(status ?? 0),
    on: () => process,
    cwd: () => "/",
    uptime: () => performance.now() / 1e3,
    nextTick: (action, ...values) => queueMicrotask(() => action(...values)),
    hrtime([seconds, rest] = [0, 0]) {
      const elapsed = nanoseconds() - seconds * 1e9 - rest;
      return [Math.floor(elapsed / 1e9), elapsed % 1e9];
    },
  };
  process.hrtime.bigint = () => BigInt(nanoseconds());

  const path = {
    sep: "/",
    join(...parts) {
      const kept = [];
      for (const part of parts.join("/").split("/")) {
        if (part === "..") kept.pop();
        else if (part && part !== ".") kept.push(part);
      }
      return (parts[0]?.startsWith("/") ? "/" : "") + kept.join("/");
    },
    resolve: (...parts) => path.join("/", ...parts),
    dirname: (name) => path.join(name, "..") || ".",
    basename: (name) => name.split("/").at(-1),
  };

  const fs = {
    readSync(_fd, buffer, offset = 0, length = buffer.length - offset) {
      const bytes = take(() => length);
      buffer.set(bytes, offset);
      return bytes.length;
    },
    writeSync: (fd, text) => (native.write(fd, text), text.length),
    existsSync: (name) => native.read(name) !== null,
    readFileSync(name, encoding) {
      if (name === 0 || name === "/dev/stdin") {
        throw new Error("a game's input has no end to read to: read it a line at a time");
      }
      const bytes = native.read(name);
      if (bytes === null) throw new Error(`ENOENT: no such file or directory, open '${name}'`);
      return encoding ? native.decode(bytes) : new Buffer(bytes.buffer);
    },
  };

  function assert(holds, message = "Assertion failed") {
    if (!holds) throw new Error(message);
  }

  const once = (emitter, event) => new Promise((resolve) => emitter.once(event, (...values) => resolve(values)));
  const readline = { createInterface, promises: { createInterface } };
  const library = {
    __proto__: null,
    assert: Object.assign(assert, { ok: assert, strictEqual: (a, b, message) => assert(a === b, message) }),
    "assert/strict": assert,
    buffer: { Buffer },
    events: Object.assign(EventEmitter, { EventEmitter, once }),
    fs,
    path,
    perf_hooks: { performance: { now: () => performance.now() } },
    process,
    readline,
    "readline/promises": readline,
    util: { format, inspect: (value) => inspect(value, typeof value === "string") },
  };
  const builtIn = (name) => library[name.replace(/^node:/, "")];
  const loaded = new Map();

  function fileFor(name, folder) {
    const endings = name.startsWith(".") || name.startsWith("/") ? ["", ".js", ".json", "/index.js"] : [];
    const file = endings.map((ending) => path.join(name[0] === "/" ? "" : folder, name + ending)).find(fs.existsSync);
    if (file) return file;
    const offered = Object.keys(library).join(", ");
    throw new Error(`\`${name}\` is not available: a bot may use its own files, and of node's modules ${offered}`);
  }

  // On the first line, so that lines keep their numbers.
  function wrapped(file) {
    const source = fs.readFileSync(file, "utf8").replace(/^#!/, "//");
    return `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  }

  function run(file, body) {
    const [module, folder] = [{ exports: {} }, path.dirname(file)];
    loaded.set(file, module);
    const require = (name) => builtIn(name) ?? requireFile(fileFor(name, folder));
    require.main = loaded.get(MAIN);
    body.call(module.exports, module.exports, require, module, `/${file}`, path.resolve(folder));
    return module;
  }

  function requireFile(file) {
    if (file.endsWith(".json")) return JSON.parse(fs.readFileSync(file, "utf8"));
    return (loaded.get(file) ?? run(file, native.evaluate(wrapped(file), file))).exports;
  }

  // As in node, a file is a module if it only makes sense as one. Then this gives nothing.
  function asScript(file) {
    try {
      return native.evaluate(wrapped(file), file);
    } catch (error) {
      if (!/^\s*(import|export)\b|\bawait\b/m.test(fs.readFileSync(file, "utf8"))) throw error;
    }
  }

  const writer = (fd) => (...values) => native.write(fd, format(...values) + "\n");
  const [log, error] = [writer(1), writer(2)];
  const stopwatches = new Map();
  const timeLog = (label = "default") => error(`${label}: ${(performance.now() - stopwatches.get(label)).toFixed(3)}ms`);
  // They go to the log. In node they go to standard output, where they would be taken for moves.
  const aids = { time: (label = "default") => void stopwatches.set(label, performance.now()), timeLog, timeEnd: timeLog };
  for (const name of ["count", "dir", "group", "groupEnd", "table"]) aids[name] = error;
  Math.random = native.random;
  Object.assign(globalThis, {
    readline: readLine,
    print: log,
    printErr: error,
    console: { ...aids, log, info: log, debug: log, error, warn: error, trace: error, assert: (holds, ...values) => holds || error(...values) },
    process,
    Buffer,
    TextEncoder: class { encode = (text = "") => new Uint8Array(Buffer.from(text)); },
    TextDecoder: class { decode = (bytes) => native.decode(new Uint8Array(bytes)); },
    global: globalThis,
    require: (name) => builtIn(name) ?? requireFile(fileFor(name, "")),
    setTimeout: (action, delay, ...values) => later(action, delay, values, false),
    setInterval: (action, delay, ...values) => later(action, delay, values, true),
    setImmediate: (action, ...values) => later(action, 0, values, false),
    clearTimeout: (id) => timers.delete(id),
    clearInterval: (id) => timers.delete(id),
    structuredClone: function clone(value) {
      if (value instanceof Map || value instanceof Set) return new value.constructor(clone([...value]));
      if (ArrayBuffer.isView(value)) return new value.constructor(value);
      if (Array.isArray(value)) return value.map(clone);
      return value && typeof value === "object" ? Object.fromEntries(Object.entries(value).map(clone)) : value;
    },
  });

  const ownFrames = (error) => String(error?.stack ?? "").split("\n").filter((line) => /\.[cm]?js(:\d|\)|$)/.test(line));

  // Such as ["main.js, line 7", "think"].
  function placeOf(error) {
    const [, name, file, line] = /at (?:(.*) \()?(.*?js)(?::(\d+))?/.exec(ownFrames(error)[0] ?? "") ?? [];
    return [file && (line ? `${file}, line ${line}` : file), name];
  }

  const rejections = new Map();
  let main, failure;

  function uncaught(error) {
    failure = error;
    const [place] = placeOf(error);
    native.fail((place ? `${place}: ` : "") + (error instanceof Error ? error : `uncaught ${inspect(error, 1)}`));
  }

  return {
    uncaught,
    explain: () => error(failure),
    rejected: (promise, reason, isHandled) => void (isHandled ? rejections.delete(promise) : rejections.set(promise, reason)),

    locate(here) {
      const [place, name] = placeOf(here);
      if (place) error(`Stopped near here:\n${ownFrames(here).join("\n")}`);
      native.fail(place ? `near ${place}${name && !name.startsWith("<") ? `, in ${name}` : ""}` : "");
    },

    // Parses the files that main.js can reach. Only a `require` at the start of a line is sure to run.
    check() {
      const files = new Set([MAIN]);
      for (const file of files) {
        const source = fs.readFileSync(file, "utf8");
        if (!asScript(file)) native.evaluate(source, file, true, true);
        source.split("\n").forEach((line, index) => {
          const [, name] = /^(?:(?:const|let|var) [^=]*= *)?require\(["']([^"']+)["']\)/.exec(line) ?? [];
          try {
            const found = name && !builtIn(name) && fileFor(name, path.dirname(file));
            if (found && !found.endsWith(".json")) files.add(found);
          } catch (missing) {
            native.fail(`${file}, line ${index + 1}: ${missing.message}`);
          }
        });
      }
    },

    load(argumentText) {
      process.argv.push(...argumentText.split("\0").slice(1, -1));
      main = asScript(MAIN);
    },

    play: () => void (main ? run(MAIN, main) : native.evaluate(fs.readFileSync(MAIN, "utf8"), MAIN, true)),

    moduleSource(name) {
      if (!builtIn(name)) return fs.readFileSync(fileFor(fs.existsSync(name) ? `./${name}` : name, ""), "utf8");
      const names = Object.keys(builtIn(name)).join(", ");
      return `const all = require(${JSON.stringify(name)}); export default all; export const { ${names} } = all;`;
    },

    // One step of the event loop, which says whether there was one. Timers go first, since a read ends the turn.
    tick() {
      rejections.forEach(uncaught);
      const listening = [...interfaces].filter((lines) => lines.waiting.length || lines.listeners("line").length);
      const wantsData = stdin.listeners("data").length > 0;
      const [timer] = [...timers.values()].sort((a, b) => a.due - b.due);
      if (timer) {
        native.sleep(Math.max(0, Math.ceil(timer.due - performance.now())));
        timer.run();
      } else if (listening.length) {
        const line = readLine();
        if (line === null) return false;
        for (const lines of listening) lines.waiting.length ? lines.waiting.shift()(line) : lines.emit("line", line);
      } else if (wantsData) {
        stdin.emit("data", readChunk());
      }
      return Boolean(timer) || listening.length > 0 || wantsData;
    },
  };
};
