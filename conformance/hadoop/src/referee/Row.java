package referee;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.yarn.api.records.ExecutionType;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Resource;

/** One line of a CSV file that has a header and quotes only around a cell with commas. */
record Row(Map<String, String> cells) {
  static List<Row> read(Path file) throws IOException {
    List<Row> rows = new ArrayList<>();
    if (!Files.exists(file)) {
      return rows;
    }
    List<String> lines = Files.readAllLines(file);
    String[] header = lines.get(0).split(",");
    for (String line : lines.subList(1, lines.size())) {
      Map<String, String> cells = new HashMap<>();
      String[] values = line.contains("\"") ? line.split(",(?=([^\"]*\"[^\"]*\")*[^\"]*$)") : line.split(",");
      for (int i = 0; i < values.length; i++) {
        if (!values[i].isEmpty()) {
          cells.put(header[i], values[i].replace("\"", ""));
        }
      }
      rows.add(new Row(cells));
    }
    return rows;
  }

  String text(String column, String fallback) {
    return cells.getOrDefault(column, fallback);
  }

  String text(String column) {
    return Objects.requireNonNull(cells.get(column), "no " + column + " in " + cells);
  }

  long number(String column, long fallback) {
    return cells.containsKey(column) ? Long.parseLong(cells.get(column)) : fallback;
  }

  List<String> words(String column) {
    return cells.containsKey(column) ? List.of(cells.get(column).split(" ")) : List.of();
  }

  /** Reads an event's value, such as "memory=8192MiB vcores=4 rack=r1", as a row of the cluster file. */
  Row options() {
    Map<String, String> options = new HashMap<>(Map.of("node", text("target")));
    for (String option : words("value")) {
      String[] pair = option.replaceFirst("memory=(\\d+)MiB", "memory_mb=$1").split("=");
      options.put(pair[0], pair[1]);
    }
    return new Row(options);
  }

  ExecutionTypeRequest executionType() {
    boolean opportunistic = text("execution_type", "").matches("opportunistic|promoted");
    return ExecutionTypeRequest.newInstance(opportunistic ? ExecutionType.OPPORTUNISTIC : ExecutionType.GUARANTEED);
  }

  Resource resource() {
    Resource resource = Resource.newInstance(number("memory_mb", 1024), (int) number("vcores", 1));
    cells.forEach((column, value) -> {
      if (column.startsWith("resource.")) {
        resource.setResourceValue(column.substring("resource.".length()), Long.parseLong(value));
      }
    });
    return resource;
  }
}
