// Opens a file in headless Chromium and prints the text of its <output> element once there is some.
// `--dump-dom` prints after a budget of virtual time, whether or not the page has finished.
import {spawn} from "node:child_process";
import {resolve} from "node:path";
import {setTimeout as sleep} from "node:timers/promises";
import {pathToFileURL} from "node:url";

// No host name resolves, and the browser is driven through descriptors 3 and 4.
const browser = spawn("chromium", [
    "--headless", "--no-sandbox", "--disable-gpu", `--user-data-dir=${resolve("profile")}`, "--allow-file-access-from-files",
    "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe",
], {stdio: ["ignore", "ignore", "inherit", "pipe", "pipe"]});

const waiting = [];
let unread = "";
browser.stdio[4].setEncoding("utf8").on("data", text => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map(each => JSON.parse(each))) waiting[message.id]?.(message.result);
});

function ask(method, params, sessionId) {
    browser.stdio[3].write(JSON.stringify({id: waiting.length, method, params, sessionId}) + "\0");
    return new Promise(answer => waiting.push(answer));
}

const {targetId} = await ask("Target.createTarget", {url: pathToFileURL(process.argv[2]).href});
const {sessionId} = await ask("Target.attachToTarget", {targetId, flatten: true});
const expression = "document.querySelector('output')?.textContent";
let text;
while (!(text = (await ask("Runtime.evaluate", {expression}, sessionId))?.result.value)) await sleep(50);
console.log(text);
ask("Browser.close");
