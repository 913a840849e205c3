section.label: "Section"
