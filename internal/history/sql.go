package history

import (
	"gorm.io/gorm/clause"

	"countersign/models"
)

// sql is a piece of a statement. Its text is ours alone; whatever a user typed is among its values.
type sql struct {
	text   string
	values []any
}

func newSQL(text string, values ...any) sql { return sql{text, values} }

func (s *sql) andIf(wanted bool, text string, values ...any) {
	if wanted {
		s.text += " AND " + text
		s.values = append(s.values, values...)
	}
}

// expr lets s be a value of another piece.
func (s sql) expr() clause.Expr { return clause.Expr{SQL: s.text, Vars: s.values} }

// ids runs a query for one column of ids.
func (s sql) ids(view models.View) ([]models.OperationID, error) {
	rows, err := view.DB().Raw(s.text, s.values...).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var ids []models.OperationID
	for rows.Next() {
		var id int64
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		ids = append(ids, models.OperationID(id))
	}
	return ids, rows.Err()
}

func (s span) contains() clause.Expr {
	return newSQL("id >= ? AND id < ?", int64(s.low), int64(s.high)).expr()
}
