figure.grid: "Grid"
figure.tree: "Tree"
figure.graph: "Graph"
figure.rows:
  one: "1 row"
  other: "{{.Count}} rows"
figure.columns:
  one: "1 column"
  other: "{{.Count}} columns"
figure.nodes:
  one: "1 node"
  other: "{{.Count}} nodes"
figure.edges:
  one: "1 edge"
  other: "{{.Count}} edges"
