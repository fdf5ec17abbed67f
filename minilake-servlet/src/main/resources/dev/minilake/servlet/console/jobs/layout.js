// Places a graph of tasks in columns, each task to the right of all that it depends on.

export const NODE = { width: 180, height: 54 };
const GAP = { x: 52, y: 14 };

const dependenciesOf = (task) => task.depends_on ?? [];

function columnsOf(tasks) {
  const byKey = new Map(tasks.map((task) => [task.task_key, task]));
  const columns = new Map();
  const columnOf = (key) => {
    if (!columns.has(key)) {
      const before = byKey.has(key) ? dependenciesOf(byKey.get(key)).map((other) => columnOf(other.task_key)) : [];
      columns.set(key, byKey.has(key) ? 1 + Math.max(-1, ...before) : -1);
    }
    return columns.get(key);
  };
  return columnOf;
}

/** Returns the size, a node {task, x, y} for each task, and edges {from, to, outcome} between places with x and y. */
export function layOut(tasks) {
  const columnOf = columnsOf(tasks);
  const columns = [];
  const places = new Map();
  const edges = [];

  // A task's own place, or the lane in which its edges cross a later column without passing behind another task.
  function placeOf(key, column) {
    const id = `${column} ${key}`;
    if (!places.has(id)) {
      const isLane = column > columnOf(key);
      const place = { height: isLane ? 0 : NODE.height, sources: [], x: column * (NODE.width + GAP.x) };
      places.set(id, place);
      columns[column] ??= [];
      columns[column].push(place);
      if (isLane) {
        connect(placeOf(key, column - 1), place);
      }
    }
    return places.get(id);
  }

  function connect(from, to, outcome) {
    to.sources.push(from);
    edges.push({ from, to, outcome });
  }

  const nodes = tasks.map((task) => Object.assign(placeOf(task.task_key, columnOf(task.task_key)), { task }));
  for (const node of nodes) {
    for (const { task_key: key, outcome } of dependenciesOf(node.task).filter(
      (other) => columnOf(other.task_key) >= 0,
    )) {
      connect(placeOf(key, columnOf(node.task.task_key) - 1), node, outcome);
    }
  }

  const heightOf = (column) => column.reduce((sum, place) => sum + place.height + GAP.y, -GAP.y);
  const height = Math.max(0, ...columns.map(heightOf));
  const pull = ({ sources }) => sources.reduce((sum, source) => sum + source.y, 0) / (sources.length || 1);
  for (const column of columns) {
    let top = (height - heightOf(column)) / 2;
    for (const place of column.sort((a, b) => pull(a) - pull(b))) {
      place.y = top + place.height / 2;
      top += place.height + GAP.y;
    }
  }
  return { nodes, edges, height, width: columns.length * (NODE.width + GAP.x) - GAP.x };
}
