using System.Runtime.CompilerServices;

namespace Btlang.Values;

/// <summary>The objects that the library holds. Each has one place, by which a tree's <c>==</c> knows it. Place 0 is null.</summary>
internal static class Roots
{
    private static readonly Dictionary<object, int> Places = new(new ByIdentity());
    private static readonly List<(object? Target, int References)> All = [default];
    private static readonly Stack<int> Vacant = new();

    public static object? Get(IntPtr place)
    {
        lock (All) return All[(int)place].Target;
    }

    public static IntPtr Add(object? target)
    {
        if (target == null) return IntPtr.Zero;
        lock (All)
        {
            if (!Places.TryGetValue(target, out var place))
            {
                Places[target] = place = Vacant.Count > 0 ? Vacant.Pop() : All.Count;
                if (place == All.Count) All.Add(default);
            }
            All[place] = (target, All[place].References + 1);
            return (IntPtr)place;
        }
    }

    public static void Remove(IntPtr place)
    {
        lock (All)
        {
            var (target, references) = All[(int)place];
            if (target == null) return;
            All[(int)place] = references > 1 ? (target, references - 1) : default;
            if (references > 1) return;
            Places.Remove(target);
            Vacant.Push((int)place);
        }
    }

    private sealed class ByIdentity : IEqualityComparer<object>
    {
        bool IEqualityComparer<object>.Equals(object one, object other) => one == other;

        public int GetHashCode(object target) => RuntimeHelpers.GetHashCode(target);
    }
}
