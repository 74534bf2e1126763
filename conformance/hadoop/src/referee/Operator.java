package referee;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeAttribute;
import org.apache.hadoop.yarn.api.records.NodeAttributeType;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.protocolrecords.AttributeMappingOperationType;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeToAttributes;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodesToAttributesMappingRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.UpdateNodeResourceRequest;

/** Edits the lists of hosts, and does what yarn rmadmin would. */
final class Operator {
  private final Manager rm;
  private final Configuration conf;
  private final Path excludeFile;
  /** The timeout element of each excluded host, which may be empty. */
  private final Map<String, String> excluded = new LinkedHashMap<>();

  Operator(Manager rm, Configuration conf, Path scratch) {
    this.rm = rm;
    this.conf = new Configuration(conf);
    excludeFile = scratch.resolve("excluded-hosts.xml");
    this.conf.set(YarnConfiguration.RM_NODES_EXCLUDE_FILE_PATH, excludeFile.toString());
  }

  void decommission(String host, String timeout) throws Exception {
    excluded.put(host, timeout == null ? "" : "<timeout>" + seconds(timeout) + "</timeout>");
    refreshNodes(true);
  }

  void recommission(String host) throws Exception {
    excluded.remove(host);
    refreshNodes(true);
  }

  /** Takes the files named include and exclude from a folder, and is not graceful. */
  void refresh(Path folder) throws Exception {
    if (Files.exists(folder.resolve("include"))) {
      conf.set(YarnConfiguration.RM_NODES_INCLUDE_FILE_PATH, folder.resolve("include").toString());
    }
    if (Files.exists(folder.resolve("exclude"))) {
      excluded.clear();
      Files.readAllLines(folder.resolve("exclude")).forEach(host -> excluded.put(host, ""));
    }
    refreshNodes(false);
  }

  /** Does nothing for a node that is not registered, which Hadoop would refuse. */
  void resize(NodeId node, Row options) throws Exception {
    if (rm.getRMContext().getRMNodes().containsKey(node)) {
      // Hadoop's help speaks of seconds, and its scheduler counts milliseconds.
      int timeout = Math.max(-1, 1000 * seconds(options.text("timeout", "never")));
      ResourceOption option = ResourceOption.newInstance(options.resource(), timeout);
      rm.getRMContext().getRMAdminService().updateNodeResource(UpdateNodeResourceRequest.newInstance(Map.of(node, option)));
    }
  }

  /** Gives a host the label and the attributes of its row in the cluster file. */
  void describe(Row spec) throws Exception {
    if (spec.cells().containsKey("label")) {
      replaceLabel(spec.text("node"), spec.text("label"));
    }
    List<String> change = new ArrayList<>(List.of("add"));
    spec.cells().forEach((column, value) -> {
      if (column.startsWith("attribute.")) {
        change.add(column.substring("attribute.".length()) + "=" + value);
      }
    });
    if (change.size() > 1) {
      mapAttributes(spec.text("node"), change);
    }
  }

  /** Adds the label to the cluster first. Null stands for the default partition. */
  void replaceLabel(String host, String label) throws Exception {
    var labels = rm.getRMContext().getNodeLabelManager();
    if (label != null) {
      boolean shared = conf.getTrimmedStringCollection("yarnsim.node-labels.non-exclusive").contains(label);
      labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance(label, !shared)));
    }
    labels.replaceLabelsOnNode(Map.of(NodeId.newInstance(host, 0), label == null ? Set.of() : Set.of(label)));
  }

  /** Does what yarn nodeattributes would. The first word is the operation. */
  void mapAttributes(String host, List<String> words) throws Exception {
    var operation = AttributeMappingOperationType.valueOf(words.get(0).toUpperCase(Locale.ROOT));
    List<NodeAttribute> attributes = words.stream().skip(1).map(word -> (word + "=").split("=", -1))
        .map(pair -> NodeAttribute.newInstance(pair[0], NodeAttributeType.STRING, pair[1])).toList();
    try {
      rm.getRMContext().getRMAdminService().mapAttributesToNodes(
          NodesToAttributesMappingRequest.newInstance(operation, List.of(NodeToAttributes.newInstance(host, attributes)), false));
    } catch (YarnException e) {
      if (operation != AttributeMappingOperationType.REMOVE) { // which is refused if the host lacks one of them
        throw e;
      }
    }
  }

  private void refreshNodes(boolean graceful) throws Exception {
    Files.writeString(excludeFile, excluded.entrySet().stream()
        .map(host -> "<host><name>" + host.getKey() + "</name>" + host.getValue() + "</host>")
        .collect(Collectors.joining("", "<hosts>", "</hosts>")));
    rm.getRMContext().getNodesListManager().refreshNodes(conf, graceful);
  }

  private static int seconds(String text) {
    return text.equals("never") ? -1 : Integer.parseInt(text.replaceFirst("s$", ""));
  }
}
