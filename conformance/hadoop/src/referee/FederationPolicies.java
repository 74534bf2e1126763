package referee;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.EnhancedHeadroom;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.federation.policies.FederationPolicyInitializationContext;
import org.apache.hadoop.yarn.server.federation.policies.FederationPolicyUtils;
import org.apache.hadoop.yarn.server.federation.policies.amrmproxy.FederationAMRMProxyPolicy;
import org.apache.hadoop.yarn.server.federation.policies.amrmproxy.LocalityMulticastAMRMProxyPolicy;
import org.apache.hadoop.yarn.server.federation.policies.dao.WeightedPolicyInfo;
import org.apache.hadoop.yarn.server.federation.policies.manager.FederationPolicyManager;
import org.apache.hadoop.yarn.server.federation.policies.router.FederationRouterPolicy;
import org.apache.hadoop.yarn.server.federation.policies.router.LoadBasedRouterPolicy;
import org.apache.hadoop.yarn.server.federation.policies.router.UniformRandomRouterPolicy;
import org.apache.hadoop.yarn.server.federation.policies.router.WeightedRandomRouterPolicy;
import org.apache.hadoop.yarn.server.federation.resolver.DefaultSubClusterResolverImpl;
import org.apache.hadoop.yarn.server.federation.store.impl.MemoryFederationStateStore;
import org.apache.hadoop.yarn.server.federation.store.records.SubClusterId;
import org.apache.hadoop.yarn.server.federation.store.records.SubClusterIdInfo;
import org.apache.hadoop.yarn.server.federation.store.records.SubClusterInfo;
import org.apache.hadoop.yarn.server.federation.store.records.SubClusterPolicyConfiguration;
import org.apache.hadoop.yarn.server.federation.store.records.SubClusterRegisterRequest;
import org.apache.hadoop.yarn.server.federation.store.records.SubClusterState;
import org.apache.hadoop.yarn.server.federation.utils.FederationStateStoreFacade;
import org.apache.hadoop.yarn.util.Records;

/**
 * Puts generated questions to the policies of Hadoop's router and AM proxy, and prints each seed's questions and
 * answers as one line of JSON. All their draws come from one Random with that seed.
 */
public final class FederationPolicies {
  private static final String MANAGERS = "org.apache.hadoop.yarn.server.federation.policies.manager.";
  private static final String SELECTOR = YarnConfiguration.LOAD_BASED_SC_SELECTOR_PREFIX;
  private static final int QUESTIONS = 12;
  /** They do not sort as they are listed. A hash table of sixteen places has them in this order, which stands for that of insertion. */
  private static final List<String> NAMES = inHashOrder("west", "east", "SC-1", "north", "dc.2", "SC-10", "old", "gpu");
  private static final List<String> QUEUES = List.of("default", "etl", "root.etl", "root.users.alice", "adhoc", "donn\u00e9es", "\u5b9e\u65f6", "q\uD83D\uDE00");

  private final Random draws;
  private final List<String> names;
  private final Configuration conf = new Configuration(false);
  private final Map<String, String> settings = new TreeMap<>();
  private final DefaultSubClusterResolverImpl resolver = new DefaultSubClusterResolverImpl();
  private final List<Map<String, Object>> hosts = new ArrayList<>();
  private final FederationStateStoreFacade facade;

  private FederationPolicies(long seed) {
    draws = new Random(seed * 0x9E3779B97F4A7C15L);
    names = NAMES.subList(0, 2 + draws.nextInt(NAMES.size() - 1));
    conf.setInt(YarnConfiguration.FEDERATION_CACHE_TIME_TO_LIVE_SECS, 0);
    facade = FederationStateStoreFacade.getInstance(conf);
  }

  /** The arguments are the first seed and the number of seeds. */
  public static void main(String[] args) throws Exception {
    long first = Long.parseLong(args[0]);
    for (long seed = first; seed < first + Long.parseLong(args[1]); seed++) {
      System.out.println(new ObjectMapper().writeValueAsString(new FederationPolicies(seed).play(seed)));
    }
  }

  private static List<String> inHashOrder(String... candidates) {
    Map<Integer, String> places = new TreeMap<>();
    for (String name : candidates) {
      int hash = SubClusterId.newInstance(name).hashCode();
      places.putIfAbsent((hash ^ hash >>> 16) & 15, name);
    }
    return List.copyOf(places.values());
  }

  private Map<String, Object> play(long seed) throws Exception {
    String manager = pick(List.of("UniformBroadcast", "HashBroadcast", "PriorityBroadcast", "Home", "WeightedHome", "RejectAll",
        "WeightedLocality", "WeightedLocality", "WeightedLocality", "WeightedLocality"));
    boolean loadBased = draws.nextInt(6) == 0;
    set(YarnConfiguration.FEDERATION_POLICY_MANAGER, MANAGERS + manager + "PolicyManager");
    set(YarnConfiguration.FEDERATION_POLICY_MANAGER_PARAMS, drawParams(loadBased));
    drawSelector();
    drawHosts();
    drawMembers();

    int home = draws.nextInt(names.size());
    FederationPolicyManager policies = FederationPolicyUtils.instantiatePolicyManager(conf.get(YarnConfiguration.FEDERATION_POLICY_MANAGER));
    policies.setQueue("*");
    FederationAMRMProxyPolicy proxy = policies.getAMRMPolicy(context(home), null);
    FederationRouterPolicy router = policies.getRouterPolicy(context(home), null);
    if (loadBased) { // no manager of Hadoop's has it
      settings.put("yarnsim.federation.router-policy", LoadBasedRouterPolicy.class.getName());
      router = new LoadBasedRouterPolicy();
      FederationPolicyInitializationContext context = context(home);
      context.getSubClusterPolicyConfiguration().setType(LoadBasedRouterPolicy.class.getName());
      router.reinitialize(context);
    }
    Random shared = new Random(seed);
    replaceRandom(FederationPolicyUtils.class, null, shared);
    replaceRandom(LocalityMulticastAMRMProxyPolicy.class, null, shared);
    if (router instanceof UniformRandomRouterPolicy) {
      replaceRandom(UniformRandomRouterPolicy.class, router, shared);
    }

    List<Object> routings = new ArrayList<>();
    List<Object> heartbeats = new ArrayList<>();
    for (int i = 0; i < QUESTIONS; i++) {
      routings.add(route(router));
    }
    for (int i = 0; i < QUESTIONS; i++) {
      heartbeats.add(split(proxy));
    }
    return object("seed", seed, "names", names, "settings", settings, "hosts", hosts, "home", home, "routings", routings, "heartbeats", heartbeats);
  }

  private static void replaceRandom(Class<?> owner, Object instance, Random random) throws ReflectiveOperationException {
    Field field = owner.getDeclaredField("rand");
    field.setAccessible(true);
    field.set(instance, random);
  }

  private FederationPolicyInitializationContext context(int home) {
    ByteBuffer params = ByteBuffer.wrap(conf.get(YarnConfiguration.FEDERATION_POLICY_MANAGER_PARAMS).getBytes(StandardCharsets.UTF_8));
    return new FederationPolicyInitializationContext(
        SubClusterPolicyConfiguration.newInstance("*", conf.get(YarnConfiguration.FEDERATION_POLICY_MANAGER), params), resolver, facade, id(home));
  }

  private String drawParams(boolean loadBased) throws YarnException {
    List<Float> graded = List.of(0f, 0.1f, 0.25f, 0.3f, 0.7f, 1f, 1f, 3f);
    WeightedPolicyInfo info = new WeightedPolicyInfo();
    info.setRouterPolicyWeights(drawWeights(loadBased ? List.of(0f, 1f, 1f) : graded));
    info.setAMRMPolicyWeights(drawWeights(graded));
    info.setHeadroomAlpha(pick(List.of(0f, 0.3f, 0.5f, 1f)));
    return StandardCharsets.UTF_8.decode(info.toByteBuffer()).toString().replaceAll("\\s", "");
  }

  /** Some sub-clusters are left out, and one has the weight 1. */
  private Map<SubClusterIdInfo, Float> drawWeights(List<Float> options) {
    Map<SubClusterIdInfo, Float> weights = new HashMap<>();
    for (int i : some(0.85)) {
      weights.put(new SubClusterIdInfo(id(i)), pick(options));
    }
    weights.put(new SubClusterIdInfo(pick(names)), 1f);
    return weights;
  }

  private void drawSelector() {
    set(SELECTOR + "enabled", draws.nextInt(3) == 0);
    set(SELECTOR + "pending-container.threshold", pick(List.of(1, 25, 100)));
    set(SELECTOR + "use-active-core", draws.nextBoolean());
    set(SELECTOR + "multiplier", pick(List.of(100, 50000)));
    set(SELECTOR + "fail-on-error", draws.nextBoolean());
    if (draws.nextInt(4) == 0) {
      set(SELECTOR + "blacklist-subclusters", pick(names));
    }
  }

  /** A rack may span sub-clusters. The resolver keeps names in capitals. */
  private void drawHosts() {
    for (int i = 0; i < 8; i++) {
      int subCluster = draws.nextInt(names.size());
      String rack = "/R" + draws.nextInt(4);
      resolver.getNodeToSubCluster().put("H" + i, id(subCluster));
      resolver.getRackToSubClusters().computeIfAbsent(rack, key -> new HashSet<>()).add(id(subCluster));
      hosts.add(object("name", "H" + i, "rack", rack, "subCluster", subCluster));
    }
  }

  /** Fills a new state store, and returns the memory that each sub-cluster has free. */
  private List<Integer> drawMembers() throws YarnException {
    MemoryFederationStateStore store = new MemoryFederationStateStore();
    store.init(conf);
    facade.reinitialize(store, conf);
    List<Integer> running = some(0.8);
    List<Integer> available = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      available.add(1024 * draws.nextInt(5));
      SubClusterState state = running.contains(i) ? SubClusterState.SC_RUNNING : pick(List.of(SubClusterState.SC_NEW, SubClusterState.SC_LOST));
      String address = "127.0.0.1:1"; // nothing connects to it
      store.registerSubCluster(SubClusterRegisterRequest.newInstance(SubClusterInfo.newInstance(id(i), address, address, address, address,
          state, 1, "{\"clusterMetrics\":{\"availableMB\":" + available.get(i) + "}}")));
    }
    return available;
  }

  /** The facade's table has as many places as it needs, and so an order of its own. */
  private List<Integer> active(boolean inTableOrder) throws YarnException {
    List<Integer> active = new ArrayList<>(facade.getSubClusters(true).keySet().stream().map(this::indexOf).toList());
    if (!inTableOrder) {
      active.sort(null);
    }
    return active;
  }

  private Map<String, Object> route(FederationRouterPolicy router) throws YarnException {
    List<Integer> available = drawMembers();
    List<Integer> tried = some(0.15);
    ApplicationSubmissionContext application = Records.newRecord(ApplicationSubmissionContext.class);
    application.setQueue(pick(QUEUES));
    List<Integer> active = active(!(router instanceof WeightedRandomRouterPolicy)); // which goes through its weights instead
    int home;
    try {
      home = indexOf(router.getHomeSubcluster(application, tried.stream().map(this::id).toList()));
    } catch (YarnException refusal) {
      home = -1;
    }
    return object("queue", application.getQueue(), "active", active, "availableMB", available, "tried", tried, "home", home);
  }

  private Map<String, Object> split(FederationAMRMProxyPolicy proxy) throws YarnException {
    drawMembers();
    List<Object> answers = new ArrayList<>();
    for (int subCluster : some(0.3)) {
      int headroom = pick(List.of(0, 1024, 5000, 300_000));
      int pending = draws.nextInt(150);
      int vcores = pick(List.of(0, 64, 100, 40_000));
      AllocateResponse response = Records.newRecord(AllocateResponse.class);
      response.setAvailableResources(Resource.newInstance(headroom, 1));
      response.setEnhancedHeadroom(EnhancedHeadroom.newInstance(pending, vcores));
      proxy.notifyOfResponse(id(subCluster), response);
      answers.add(List.of(subCluster, headroom, pending, vcores));
    }
    List<ResourceRequest> asks = drawAsks();
    List<Integer> silent = some(0.2);
    Map<Integer, Object> shares = new TreeMap<>();
    boolean refused = false;
    try {
      Set<SubClusterId> timedOut = new HashSet<>(silent.stream().map(this::id).toList());
      proxy.splitResourceRequests(asks, timedOut).forEach((subCluster, share) -> shares.put(indexOf(subCluster), describe(share)));
    } catch (YarnException refusal) {
      refused = true;
    }
    return object("active", active(false), "answers", answers, "silent", silent, "asks", describe(asks), "shares", shares, "refused", refused);
  }

  /** Some hosts and racks are unknown to the resolver. */
  private List<ResourceRequest> drawAsks() {
    List<ResourceRequest> asks = new ArrayList<>();
    for (int priority = 1 + draws.nextInt(3); priority > 0; priority--) {
      int allocationId = draws.nextInt(3);
      for (int places = draws.nextBoolean() ? draws.nextInt(6) : 0; places > 0; places--) {
        asks.add(ask(priority, allocationId, draws.nextInt(3) == 0 ? "/R" + draws.nextInt(5) : "H" + draws.nextInt(10), draws.nextInt(4)));
      }
      asks.add(ask(priority, allocationId, ResourceRequest.ANY, pick(List.of(0, 1, 2, 7, 100, 12_345))));
    }
    return asks;
  }

  private static ResourceRequest ask(int priority, int allocationId, String name, int count) {
    return ResourceRequest.newBuilder().priority(Priority.newInstance(priority)).allocationRequestId(allocationId).resourceName(name)
        .capability(Resource.newInstance(1024, 1)).numContainers(count).build();
  }

  private static List<String> describe(List<ResourceRequest> asks) {
    return asks.stream().map(ask -> String.format("%d %d %s %d", ask.getPriority().getPriority(), ask.getAllocationRequestId(),
        ask.getResourceName(), ask.getNumContainers())).toList();
  }

  private void set(String key, Object value) {
    conf.set(key, value.toString());
    settings.put(key, value.toString());
  }

  private SubClusterId id(int subCluster) {
    return SubClusterId.newInstance(names.get(subCluster));
  }

  private int indexOf(SubClusterId id) {
    return names.indexOf(id.getId());
  }

  private <T> T pick(List<T> options) {
    return options.get(draws.nextInt(options.size()));
  }

  /** Returns each sub-cluster with some chance. */
  private List<Integer> some(double chance) {
    List<Integer> chosen = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      if (draws.nextDouble() < chance) {
        chosen.add(i);
      }
    }
    return chosen;
  }

  private static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }
}
