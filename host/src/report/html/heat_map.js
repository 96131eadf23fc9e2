// Names the square of a heat map that is under the pointer, or that the arrow keys have reached.
for (const figure of document.querySelectorAll(".field")) {
  const [[rows, columns], means] = JSON.parse(figure.querySelector("script").textContent);
  const [picture, cursor, reading] = ["svg", ".cursor", "output"].map((part) => figure.querySelector(part));
  const within = (index, list) => Math.max(0, Math.min(list.length - 1, Math.floor(index)));
  let [row, column] = [0, 0];
  const show = (down, across) => {
    [row, column] = [within(down, rows), within(across, columns)];
    cursor.setAttribute("d", `M0 ${row + 0.5}H${columns.length}M${column + 0.5} 0V${rows.length}`);
    reading.textContent = `${rows[row]} against ${columns[column]}: ${means[row][column] || "no games"}`;
  };
  picture.onpointermove = picture.onpointerdown = ({ clientX, clientY }) => {
    const { left, top, width, height } = picture.getBoundingClientRect();
    show(((clientY - top) / height) * rows.length, ((clientX - left) / width) * columns.length);
  };
  picture.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    show(row + step[0], column + step[1]);
  };
}
