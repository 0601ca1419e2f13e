package history

import "countersign/models"

// searchText returns what a search can find of an operation.
func searchText(op *models.Operation) string { return op.Client + " " + op.Server + " " + op.Tool }
