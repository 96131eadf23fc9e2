// A mouse that steps away from the cat along one axis or the other, at random.
while (true) {
  const [catX, catY, x, y] = readline().split(" ").map(Number);
  if (Math.random() < 0.5) console.log(x >= catX ? "R" : "L");
  else console.log(y >= catY ? "U" : "D");
}
