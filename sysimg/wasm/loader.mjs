// Runs the module that `juliet --output-wasm` wrote beside this file.
//
//     node app.mjs ARGUMENTS...                  runs `main`
//     const app = await load({args, env, stdin, stdout, stderr});
//     app.run();                                 runs `main` and gives its exit status
//     app.exports.f(1.5);                        calls a `Base.@ccallable` function
//
// `stdin` is a string or bytes; `stdout` and `stderr` are functions that take a piece of text.

const MODULE_FILE = "MODULE_FILE";
const fs = globalThis.process?.versions?.node ? await import("node:fs") : null;
const [SUCCESS, BAD_DESCRIPTOR, IO_ERROR] = [0, 8, 29];
const REAL_TIME = 0;
const LEAST_STACK = 1 << 16;

export class Exit extends Error {
    constructor(status) {
        super(`the program exited with status ${status}`);
        this.status = status;
    }
}

const pause = milliseconds => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

// Node.js may have made a standard stream nonblocking.
function blocking(transfer) {
    for (;;) {
        try {
            return transfer();
        } catch (error) {
            if (error.code !== "EAGAIN") return -1;
            pause(1);
        }
    }
}

function writer(descriptor, take) {
    if (!take && fs) return bytes => blocking(() => fs.writeSync(descriptor, bytes));
    const decoder = new TextDecoder();
    take ??= text => console[descriptor === 1 ? "log" : "error"](text.replace(/\n$/, ""));
    return bytes => (take(decoder.decode(bytes, {stream: true})), bytes.length);
}

function reader(input) {
    if (input === undefined && fs) return bytes => blocking(() => fs.readSync(0, bytes));
    let rest = input instanceof Uint8Array ? input : new TextEncoder().encode(input ?? "");
    return bytes => {
        const piece = rest.subarray(0, bytes.length);
        bytes.set(piece);
        rest = rest.subarray(piece.length);
        return piece.length;
    };
}

export async function load({args = [], env = globalThis.process?.env ?? {}, stdin, stdout, stderr} = {}) {
    const url = new URL(MODULE_FILE, import.meta.url);
    const code = fs ? fs.readFileSync(url) : await (await fetch(url)).arrayBuffer();
    const streams = [reader(stdin), writer(1, stdout), writer(2, stderr)];
    const bytesAt = (address, length) => new Uint8Array(instance.exports.memory.buffer, address >>> 0, length);
    const view = () => new DataView(instance.exports.memory.buffer);
    const get = address => view().getUint32(address >>> 0, true);
    const set = (address, value) => view().setUint32(address >>> 0, value, true);

    // The runtime passes one buffer at a time.
    function transfer(descriptor, buffers, _count, result) {
        if (!streams[descriptor]) return BAD_DESCRIPTOR;
        const done = streams[descriptor](bytesAt(get(buffers), get(buffers + 4)));
        set(result, done);
        return done < 0 ? IO_ERROR : SUCCESS;
    }

    function wordList(name, texts) {
        const words = texts.map(text => new TextEncoder().encode(text + "\0"));
        return {
            [name + "_sizes_get"](count, size) {
                set(count, words.length);
                set(size, words.reduce((sum, word) => sum + word.length, 0));
                return SUCCESS;
            },
            [name + "_get"](starts, text) {
                words.forEach((word, i) => {
                    set(starts + 4 * i, text);
                    bytesAt(text, word.length).set(word);
                    text += word.length;
                });
                return SUCCESS;
            },
        };
    }

    const {instance} = await WebAssembly.instantiate(code, {wasi_snapshot_preview1: {
        fd_read: transfer,
        fd_write: transfer,
        ...wordList("args", [url.pathname, ...args]),
        ...wordList("environ", Object.entries(env).map(entry => entry.join("="))),
        clock_time_get(clock, _precision, result) {
            const milliseconds = performance.now() + (clock === REAL_TIME ? performance.timeOrigin : 0);
            view().setBigUint64(result >>> 0, BigInt(Math.round(milliseconds * 1e6)), true);
            return SUCCESS;
        },
        // The runtime asks for one delay at a time. A page's main thread may not block, so there it spins.
        poll_oneoff(subscription, event, _count, result) {
            const milliseconds = Number(view().getBigUint64((subscription >>> 0) + 24, true)) / 1e6;
            if (fs) pause(milliseconds);
            else for (const end = performance.now() + milliseconds; performance.now() < end;);
            bytesAt(event, 32).fill(0);
            set(result, 1);
            return SUCCESS;
        },
        random_get(address, length) {
            crypto.getRandomValues(bytesAt(address, length));
            return SUCCESS;
        },
        proc_exit(status) {
            throw new Exit(status);
        },
    }});

    function run() {
        if (!instance.exports._start) throw new Error("the program has no `main`");
        const stackTop = instance.exports.__stack_pointer.value;
        try {
            instance.exports._start();
        } catch (error) {
            if (error instanceof Exit) return error.status;
            // Either the host's stack is used up, or the one in memory, which ends at address 0.
            const isOverflow = error instanceof RangeError || instance.exports.__stack_pointer.value < LEAST_STACK;
            instance.exports.__stack_pointer.value = stackTop;
            instance.exports.juliet_flush();
            if (!isOverflow) throw error;
            streams[2](new TextEncoder().encode("ERROR: StackOverflowError\n"));
            return 1;
        }
    }
    return {exports: instance.exports, run};
}

const isSameFile = path => fs.existsSync(path) && fs.realpathSync(path) === fs.realpathSync(new URL(import.meta.url));
if (fs && isSameFile(process.argv[1] ?? "")) {
    // Node.js keeps recursion to 1 MB of the 8 that the system gives.
    (await import("node:v8")).setFlagsFromString("--stack-size=7000");
    process.exitCode = (await load({args: process.argv.slice(2)})).run();
}
