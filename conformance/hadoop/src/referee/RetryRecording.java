package referee;

import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RetriableException;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.net.StandardSocketFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ContainerManagementProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersRequest;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.NMProxy;
import org.apache.hadoop.yarn.ipc.HadoopYarnProtoRPC;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.server.api.ResourceTracker;
import org.apache.hadoop.yarn.server.api.ServerRMProxy;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.util.Records;

/**
 * Makes one call in each case, through Hadoop's proxies and its ipc.Client, and fails every try. It prints
 * "try TIME SERVER FAILURE RANDOM" for each, and "gave-up TIME". Arguments: the first seed, and how many.
 */
public final class RetryRecording {
  private static final int MOST_CALLS = 80;
  private static final int FIRST_PORT = 1;
  private static final int SERVERS = 3;

  private static Draw draw;
  /** The failures that the case draws from. The first two kinds come in connecting, and the others later. */
  private static List<String> failures;
  private static String next;
  private static int calls;

  /** Ends a case whose caller would go on for too long. */
  private static final class Enough extends Error {
    private static final long serialVersionUID = 1;
  }

  /** Gives ipc.Client sockets that never connect. */
  public static final class Sockets extends StandardSocketFactory {
    // Hadoop keeps one client for all factories that are equal, with the timeout of the first case.
    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(this);
    }

    @Override
    public Socket createSocket() {
      return new Socket() {
        @Override
        public void connect(SocketAddress address, int timeout) throws IOException {
          String failure = next;
          note(address, failure);
          do {
            next = drawFailure();
          } while (!isInConnecting(next));
          if (failure.equals("refused")) {
            throw new ConnectException();
          }
          Clock.now += timeout;
          throw new SocketTimeoutException();
        }
      };
    }
  }

  /** Stands between the proxy and ipc.Client, to raise the failures that come after a connection is made. */
  public static final class Rpc extends HadoopYarnProtoRPC {
    @Override
    @SuppressWarnings("rawtypes")
    public Object getProxy(Class protocol, InetSocketAddress address, Configuration conf) {
      Object client = super.getProxy(protocol, address, conf);
      return Proxy.newProxyInstance(Rpc.class.getClassLoader(), new Class<?>[] {protocol}, (proxy, method, arguments) -> {
        if (method.getDeclaringClass() != Object.class) {
          beginCall(address);
        }
        try {
          return method.invoke(client, arguments);
        } catch (InvocationTargetException e) {
          throw e.getCause();
        }
      });
    }
  }

  public static void main(String[] args) throws Exception {
    Hooks.sleepsPass = true;
    long first = Long.parseLong(args[0]);
    for (long seed = first; seed < first + Long.parseLong(args[1]); seed++) {
      draw = new Draw(seed);
      Clock.now = calls = 0;
      // The first cases have Hadoop's defaults, and a server that is simply gone.
      failures = List.of("refused");
      if (seed > 3) {
        drawSettings();
      }
      call(List.of("ServerRMProxy", "RMProxy", "NMProxy").get((int) (seed % 3)));
    }
    System.exit(0);
  }

  private static void drawSettings() {
    draw.maybe(0.5, "yarn.resourcemanager.ha.enabled", true);
    draw.maybe(0.9, "yarn.resourcemanager.connect.max-wait.ms", -1, 500, 45000, 100000);
    draw.maybe(0.5, "yarn.resourcemanager.connect.retry-interval.ms", 1000, 7000);
    draw.maybe(0.3, "yarn.nodemanager.resourcemanager.connect.max-wait.ms", 20000, 64000);
    draw.maybe(0.3, "yarn.nodemanager.resourcemanager.connect.retry-interval.ms", 3000, 25000);
    draw.maybe(0.3, "yarn.client.failover-sleep-base-ms", 500, 4000);
    draw.maybe(0.3, "yarn.client.failover-sleep-max-ms", 2000, 60000);
    draw.maybe(0.3, "yarn.client.failover-max-attempts", 0, 4, 70);
    draw.maybe(0.3, "yarn.client.failover-retries", 1, 2);
    draw.maybe(0.3, "yarn.client.failover-retries-on-socket-timeouts", 1, 2);
    draw.maybe(0.8, "ipc.client.connect.max.retries", 0, 3);
    draw.maybe(0.8, "ipc.client.connect.max.retries.on.timeouts", 0, 2);
    draw.maybe(0.3, "ipc.client.connect.retry.interval", 250);
    draw.maybe(0.3, "ipc.client.connect.timeout", 3000);
    draw.maybe(0.5, "yarn.client.nodemanager-connect.max-wait-ms", -1, 4000, 35000);
    draw.maybe(0.3, "yarn.client.nodemanager-connect.retry-interval-ms", 1500);
    failures = List.of(draw.pick("refused", "silent", "refused silent dropped", "refused silent dropped unanswered busy sent-on").toString().split(" "));
  }

  private static void call(String proxy) throws Exception {
    Configuration conf = draw.conf;
    conf.set("hadoop.rpc.socket.factory.class.default", Sockets.class.getName());
    conf.set("yarn.ipc.rpc.class", Rpc.class.getName());
    conf.set("yarn.resourcemanager.ha.rm-ids", "rm0,rm1,rm2");
    for (String key : List.of("yarn.resourcemanager.address", "yarn.resourcemanager.resource-tracker.address")) {
      conf.set(key, "localhost:" + FIRST_PORT);
      for (int i = 0; i < SERVERS; i++) {
        conf.set(key + ".rm" + i, "localhost:" + (FIRST_PORT + i));
      }
    }
    System.out.println("call " + proxy);
    try {
      switch (proxy) {
        case "RMProxy" -> ClientRMProxy.createRMProxy(conf, ApplicationClientProtocol.class).getNewApplication(GetNewApplicationRequest.newInstance());
        case "ServerRMProxy" -> ServerRMProxy.createRMProxy(conf, ResourceTracker.class).nodeHeartbeat(Records.newRecord(NodeHeartbeatRequest.class));
        default -> {
          failures = failures.stream().filter(failure -> !failure.equals("unanswered") && !failure.equals("sent-on")).toList();
          NMProxy.createNMProxy(conf, ContainerManagementProtocol.class, UserGroupInformation.createRemoteUser("user"), YarnRPC.create(conf),
              new InetSocketAddress("localhost", FIRST_PORT)).startContainers(StartContainersRequest.newInstance(List.of()));
        }
      }
      throw new IllegalStateException("a call has succeeded");
    } catch (IOException e) {
      System.out.println("gave-up " + Clock.now);
    } catch (Enough e) {
      System.out.println("goes-on");
    }
  }

  private static void beginCall(SocketAddress address) throws IOException {
    if (++calls > MOST_CALLS) {
      throw new Enough();
    }
    next = drawFailure();
    if (!isInConnecting(next)) {
      note(address, next);
      throw switch (next) {
        case "dropped" -> new EOFException();
        case "unanswered" -> new SocketTimeoutException();
        case "busy" -> new RetriableException("");
        default -> new StandbyException("");
      };
    }
  }

  private static String drawFailure() {
    return draw.pick(failures.toArray()).toString();
  }

  private static boolean isInConnecting(String failure) {
    return failure.equals("refused") || failure.equals("silent");
  }

  private static void note(SocketAddress address, String failure) {
    double random = draw.conf.getBoolean("yarn.resourcemanager.ha.enabled", false) ? foreseeRandom() : 0;
    System.out.println("try " + Clock.now + " " + (((InetSocketAddress) address).getPort() - FIRST_PORT) + " " + failure + " " + random);
  }

  /** Seeds the generator from which Hadoop draws its pauses, and returns the next number that it will give. */
  private static double foreseeRandom() {
    try {
      ThreadLocalRandom generator = ThreadLocalRandom.current();
      Field state = Thread.class.getDeclaredField("threadLocalRandomSeed");
      state.setAccessible(true);
      long seed = draw.random.nextLong();
      state.setLong(Thread.currentThread(), seed);
      double random = generator.nextDouble();
      state.setLong(Thread.currentThread(), seed);
      return random;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
