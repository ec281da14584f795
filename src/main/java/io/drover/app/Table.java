package io.drover.app;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns for a terminal. Cells are made {@linkplain Terminal#safe safe}, and columns of numbers align right. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
    }

    /** Adds a row, with a cell for each heading. Whole numbers get thousands separators. */
    public Table row(Object... cells) {
        if (cells.length != rows.get(0).size()) {
            throw new IllegalArgumentException(cells.length + " cells for the headings " + rows.get(0));
        }
        rows.add(Arrays.stream(cells).map(Table::text).toList());
        return this;
    }

    private static String text(Object cell) {
        return cell instanceof Long || cell instanceof Integer
                ? Terminal.count(((Number) cell).longValue())
                : Terminal.safe(String.valueOf(cell));
    }

    public void print(PrintWriter out) {
        List<StringBuilder> lines =
                rows.stream().map(row -> new StringBuilder()).toList();
        for (int column = 0; column < rows.get(0).size(); column++) {
            int index = column;
            List<String> cells = rows.stream().map(row -> row.get(index)).toList();
            int width = cells.stream().mapToInt(String::length).max().orElse(0);
            boolean numbers = cells.stream().skip(1).allMatch(cell -> cell.matches("|-|unknown|\\d[\\d,.]* ?\\S{0,3}"));
            for (int row = 0; row < cells.size(); row++) {
                String cell = cells.get(row);
                String padding = " ".repeat(width - cell.length());
                lines.get(row).append(numbers ? padding + cell : cell + padding).append("  ");
            }
        }
        lines.forEach(line -> out.println(line.toString().stripTrailing()));
    }
}
