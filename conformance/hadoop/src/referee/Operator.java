package referee;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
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
