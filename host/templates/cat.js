// A cat that keeps its heading while the mouse gets nearer, and otherwise moves at random.
const MOVES = ["RR", "RU", "UU", "UL", "LL", "LD", "DD", "DR", "R", "U", "L", "D"];
const anyMove = () => MOVES[Math.floor(Math.random() * MOVES.length)];

let move = anyMove();
let lastDistance2 = 0;
while (true) {
  console.log(move.length, move);
  const distance2 = Number(readline()); // The squared distance to the mouse, after its step.
  if (distance2 === 0) break;
  if (distance2 >= lastDistance2) move = anyMove();
  lastDistance2 = distance2;
}
