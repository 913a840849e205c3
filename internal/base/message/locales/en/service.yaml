service.acting: "Acting as the judge service, whose data is in {{.Path}}."
service.needs-sudo: "This is not the judge service's data. To work on that, run the command with sudo."
service.other-folder: "Using {{.Path}}, which is not the judge service's data. To work on that, add --data {{.Value}}."
