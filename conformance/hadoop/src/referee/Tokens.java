package referee;

import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.api.records.MasterKey;
import org.apache.hadoop.yarn.server.resourcemanager.security.AMRMTokenSecretManager;
import org.apache.hadoop.yarn.server.resourcemanager.security.NMTokenSecretManagerInRM;
import org.apache.hadoop.yarn.server.resourcemanager.security.RMContainerTokenSecretManager;
import org.apache.hadoop.yarn.server.utils.BuilderUtils;

/**
 * Plays random cases against Hadoop's secret managers or its token renewer, and prints a line for each: its settings,
 * a bar, and the state after each change. Times are milliseconds from the start of the case.
 */
final class Tokens {
  private Tokens() {}

  public static void main(String[] args) throws Exception {
    TokenAgent.enabled = true;
    int first = Integer.parseInt(args[1]);
    for (int seed = first; seed < first + Integer.parseInt(args[2]); seed++) {
      Random random = new Random(new Random(seed).nextLong());
      TokenAgent.dropTimers();
      runUntil((Clock.now / TokenRenewal.HOUR + 1) * TokenRenewal.HOUR);
      System.out.println(args[0].equals("keys") ? rollKeys(random) : new TokenRenewal(random).play());
    }
    System.exit(0); // the secret managers leave threads behind
  }

  private static void runUntil(long time) throws Exception {
    while (Clock.step(time)) {
      continue;
    }
    Clock.now = time;
  }

  /** A state is the time, the signing and the newest key for containers, the same for NM tokens, and a new token's expiry. */
  private static String rollKeys(Random random) throws Exception {
    long nodeExpiry = 1000 + random.nextInt(900_000);
    long masterExpiry = 1000 + random.nextInt(900_000);
    Configuration conf = new Configuration(false);
    StringBuilder line = new StringBuilder();
    set(conf, line, YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS, nodeExpiry);
    set(conf, line, YarnConfiguration.RM_AM_EXPIRY_INTERVAL_MS, masterExpiry);
    set(conf, line, YarnConfiguration.RM_CONTAINER_ALLOC_EXPIRY_INTERVAL_MS, 1000 + random.nextInt(900_000));
    long roll = rollFor(nodeExpiry, random);
    set(conf, line, YarnConfiguration.RM_CONTAINER_TOKEN_MASTER_KEY_ROLLING_INTERVAL_SECS, roll);
    set(conf, line, YarnConfiguration.RM_NMTOKEN_MASTER_KEY_ROLLING_INTERVAL_SECS, rollFor(nodeExpiry, random));
    set(conf, line, YarnConfiguration.RM_AMRM_TOKEN_MASTER_KEY_ROLLING_INTERVAL_SECS, rollFor(masterExpiry, random));
    RMContainerTokenSecretManager containers;
    NMTokenSecretManagerInRM nodes;
    try {
      containers = new RMContainerTokenSecretManager(conf);
      nodes = new NMTokenSecretManagerInRM(conf);
      new AMRMTokenSecretManager(conf, null);
    } catch (IllegalArgumentException refusal) {
      return line + "| refused";
    }
    long start = Clock.now;
    containers.start();
    nodes.start();
    int firstForContainers = containers.getCurrentKey().getKeyId();
    int firstForNodes = nodes.getCurrentKey().getKeyId();
    line.append('|');
    String last = "";
    do {
      runUntil(Clock.now); // both kinds of key may change in one millisecond
      ContainerTokenIdentifier token = newToken(containers);
      String state = (token.getMasterKeyId() - firstForContainers)
          + ":" + (newest(containers.getCurrentKey(), containers.getNextKey()) - firstForContainers)
          + ":" + (nodes.getCurrentKey().getKeyId() - firstForNodes)
          + ":" + (newest(nodes.getCurrentKey(), nodes.getNextKey()) - firstForNodes);
      if (!state.equals(last)) {
        line.append(" " + (Clock.now - start) + ":" + state + ":" + (token.getExpiryTimeStamp() - Hooks.EPOCH - start));
      }
      last = state;
    } while (Clock.step(start + 3500 * roll));
    return line.toString();
  }

  /** Returns seconds, which are often at the edge of what is allowed. */
  private static long rollFor(long expiry, Random random) {
    return 3 * expiry / 1000 + (random.nextInt(4) == 0 ? random.nextInt(3) : 1 + random.nextInt((int) expiry / 100));
  }

  static void set(Configuration conf, StringBuilder line, String key, Object value) {
    conf.set(key, value.toString());
    line.append(key + "=" + value + " ");
  }

  private static int newest(MasterKey current, MasterKey next) {
    return (next == null ? current : next).getKeyId();
  }

  private static ContainerTokenIdentifier newToken(RMContainerTokenSecretManager manager) throws Exception {
    ContainerId id = ContainerId.newContainerId(ApplicationAttemptId.newInstance(ApplicationId.newInstance(1, 1), 1), 1);
    return BuilderUtils.newContainerTokenIdentifier(manager.createContainerToken(
        id, 0, NodeId.newInstance("localhost", 1), "user", Resource.newInstance(1024, 1), Priority.newInstance(1), 0));
  }
}
