section.label: "분반"
