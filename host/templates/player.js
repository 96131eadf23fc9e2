// The game's rules say which lines to read, and what to answer. Log with console.error.
const lines = require("readline").createInterface({ input: process.stdin });

lines.on("line", (line) => {
  console.log(0);
});
