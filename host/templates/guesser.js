// A guesser that picks at random among the squares that no answer has ruled out.
const steps = (a, b) => Math.abs(Math.floor(a / 10) - Math.floor(b / 10)) + Math.abs((a % 10) - (b % 10));

let possible = [...Array(100).keys()];
while (true) {
  const guess = possible[Math.floor(Math.random() * possible.length)];
  console.log(guess);
  let answer = readline();
  if (answer === "You hit a wumpus!") answer = readline();
  if (answer.startsWith("Your score")) break;
  possible = possible.filter((square) => steps(square, guess) >= Number(answer));
}
