package referee;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;

/** Stands in for a ConcurrentHashMap on one thread: it iterates in insertion order, and may change meanwhile. */
public final class OrderedMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V> {
  private final Map<K, V> map = new LinkedHashMap<>();

  public OrderedMap() {}

  public OrderedMap(int capacity) {}

  public OrderedMap(Map<? extends K, ? extends V> source) {
    map.putAll(source);
  }

  @Override
  public V get(Object key) {
    return map.get(key);
  }

  @Override
  public boolean containsKey(Object key) {
    return map.containsKey(key);
  }

  @Override
  public V put(K key, V value) {
    return map.put(key, value);
  }

  @Override
  public V putIfAbsent(K key, V value) {
    return map.putIfAbsent(key, value);
  }

  @Override
  public V remove(Object key) {
    return map.remove(key);
  }

  @Override
  public boolean remove(Object key, Object value) {
    return map.remove(key, value);
  }

  @Override
  public V replace(K key, V value) {
    return map.replace(key, value);
  }

  @Override
  public boolean replace(K key, V old, V value) {
    return map.replace(key, old, value);
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return map.size();
      }

      @Override
      public Iterator<Entry<K, V>> iterator() {
        Iterator<Entry<K, V>> snapshot = new ArrayList<>(map.entrySet()).iterator();
        return new Iterator<>() {
          private Entry<K, V> last;

          @Override
          public boolean hasNext() {
            return snapshot.hasNext();
          }

          @Override
          public Entry<K, V> next() {
            return last = snapshot.next();
          }

          @Override
          public void remove() {
            map.remove(last.getKey());
          }
        };
      }
    };
  }
}
