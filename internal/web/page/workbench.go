package page

// Workbench returns the page of yarnsim serve, as one file that asks only the server that it came from.
func Workbench() ([]byte, error) { return (&Page{Title: "Workbench"}).HTML() }
