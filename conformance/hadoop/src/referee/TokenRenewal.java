package referee;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Random;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenIdentifier;
import org.apache.hadoop.security.token.delegation.AbstractDelegationTokenSecretManager;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ClientRMService;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.security.DelegationTokenRenewer;

/**
 * One application under Hadoop's DelegationTokenRenewer, whose ResourceManager is away now and then. The NameNode is
 * Hadoop's secret manager, which looks for expired tokens at each whole hour.
 */
final class TokenRenewal {
  static final long HOUR = 3_600_000;
  private static final ApplicationId APP = ApplicationId.newInstance(1, 1);

  private final Random random;
  private final long start = Clock.now;
  private final Configuration conf = new Configuration(false);
  private final StringBuilder line = new StringBuilder();
  private final Credentials submitted = new Credentials();
  private NameNode nameNode;
  private HdfsToken own;
  private HdfsToken system;

  TokenRenewal(Random random) {
    this.random = random;
  }

  /** A state is the time, and the expiries of the application's own token and of the latest system token, or 0 for none. */
  String play() throws Exception {
    int renewal = 600_000 + random.nextInt(random.nextBoolean() ? 3_600_000 : 86_400_000);
    long life = (long) (renewal * (0.8 + 4 * random.nextDouble()));
    Tokens.set(conf, line, "dfs.namenode.delegation.token.renew-interval", renewal);
    Tokens.set(conf, line, "dfs.namenode.delegation.token.max-lifetime", life);
    Tokens.set(conf, line, YarnConfiguration.RM_PROXY_USER_PRIVILEGES_ENABLED, random.nextInt(3) > 0);
    Tokens.set(conf, line, DelegationTokenRenewer.RM_SYSTEM_CREDENTIALS_VALID_TIME_REMAINING, 1 + random.nextInt(renewal));
    nameNode = new NameNode(life, renewal);
    nameNode.startThreads();
    own = new HdfsToken(new Identifier());
    submitted.addToken(new Text("hdfs"), own);
    startRenewer().addApplicationSync(APP, submitted, true, "user");

    long end = 3 * life;
    for (long hour = HOUR; hour <= end; hour += HOUR) {
      Clock.at(start + hour, Clock.Kind.SCRIPTED, 0, nameNode::scan);
    }
    for (long down = 1 + random.nextLong(2 * life); down < end; down += 1 + random.nextLong(2 * life)) {
      long lasts = 1 + random.nextInt(random.nextBoolean() ? renewal / 10 : 3 * renewal / 2);
      line.append("outage=" + down + "+" + lasts + " ");
      Clock.at(start + down, Clock.Kind.SCRIPTED, 1, TokenAgent::dropTimers);
      down += lasts;
      if (down <= end) {
        Clock.at(start + down, Clock.Kind.SUBMIT, 0, () -> startRenewer().addApplicationAsyncDuringRecovery(APP, submitted, true, "user", null));
      }
    }
    line.append("until=" + end + " |");
    String last = "";
    do {
      String state = (own.expires - start) + ":" + (system == null ? 0 : system.expires - start);
      if (!state.equals(last)) {
        line.append(" " + (Clock.now - start) + ":" + state);
      }
      last = state;
    } while (Clock.step(start + end));
    return line.toString();
  }

  private DelegationTokenRenewer startRenewer() {
    DelegationTokenRenewer renewer = new DelegationTokenRenewer() {
      @Override
      protected ThreadPoolExecutor createNewThreadPoolService(Configuration unused) {
        return new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
          @Override
          public void execute(Runnable task) {
            task.run();
          }
        };
      }

      @Override
      protected Token<?>[] obtainSystemTokensForUser(String user, Credentials credentials) {
        system = new HdfsToken(new Identifier());
        credentials.addToken(new Text("hdfs"), system);
        return new Token<?>[] {system};
      }
    };
    RMContextImpl context = new RMContextImpl();
    context.setClientRMService(new ClientRMService(context, null, null, null, null, null));
    renewer.setRMContext(context);
    renewer.setDelegationTokenRenewerPoolTracker(false);
    renewer.init(conf);
    renewer.start();
    return renewer;
  }

  private static final class Identifier extends AbstractDelegationTokenIdentifier {
    Identifier() {
      super(new Text("user"), new Text("yarn"), null);
    }

    @Override
    public Text getKind() {
      return DelegationTokenRenewer.HDFS_DELEGATION_KIND;
    }
  }

  private static final class NameNode extends AbstractDelegationTokenSecretManager<Identifier> {
    NameNode(long life, long renewal) {
      super(24 * HOUR, life, renewal, HOUR);
    }

    @Override
    public Identifier createIdentifier() {
      return new Identifier();
    }

    void scan() throws ReflectiveOperationException {
      Method remove = AbstractDelegationTokenSecretManager.class.getDeclaredMethod("removeExpiredToken");
      remove.setAccessible(true);
      remove.invoke(this);
    }
  }

  /** A token that finds its NameNode without HDFS's client. */
  private final class HdfsToken extends Token<Identifier> {
    private final Identifier identifier;
    private long expires; // on the virtual clock

    HdfsToken(Identifier identifier) {
      super(identifier, nameNode);
      this.identifier = identifier;
    }

    @Override
    public Identifier decodeIdentifier() {
      return identifier;
    }

    @Override
    public boolean isManaged() {
      return true;
    }

    @Override
    public long renew(Configuration unused) throws IOException {
      long date = nameNode.renewToken(this, "yarn");
      expires = date - Hooks.EPOCH;
      return date;
    }
  }
}
