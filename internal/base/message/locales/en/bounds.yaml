statement.too-deep: "The statement ({{.Language}}) is nested more than 500 levels deep. Look for HTML tags such as <b> that are never closed, or for a long run of > or of list markers."
statement.too-long: "The statement ({{.Language}}) would make a page of more than {{.LimitMiB}} MiB. Look for a long link that is used many times, a very large table, or many thousands of formulas."
statement.too-complex: "The statement ({{.Language}}) takes too much time or memory to lay out. Look for thousands of brackets, asterisks or tags that are never closed, or for a very large table or list. Put long data in a code block or an attachment."
diff.too-long: "The sources differ, but one has more than {{.Limit}} lines, which is too many to compare here. Download both from their pages to compare them."
submission.more-failures:
  one: "1 more test failed. The table below lists it."
  other: "{{.Count}} more tests failed. The table below lists them."
try.counterexample-too-large: "This failing input is larger than the {{.LimitMiB}} MiB that can be run here. Download it from the submission's page, and run it on your own computer."
