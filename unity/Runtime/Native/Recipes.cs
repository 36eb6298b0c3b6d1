using System.Linq;
using System.Text;

namespace Groundwork.Native
{
    /// <summary>Changes to a recipe's JSON.</summary>
    internal static unsafe class Recipes
    {
        /// <summary>Adds a kit's entries, and the names of the materials that will be replaced.</summary>
        public static string AddArt(string generator, string recipe, (string Name, GwKitEntry Entry)[] kit, string[] materials)
        {
            Status.CheckVersion();
            byte[] json = Encoding.UTF8.GetBytes(recipe);
            using var kind = new Utf8Strings(generator);
            using var names = new Utf8Strings(kit.Select(each => each.Name).ToArray());
            using var replaced = new Utf8Strings(materials);
            GwKitEntry[] entries = kit.Select(each => each.Entry).ToArray();
            for (int i = 0; i < entries.Length; i++)
            {
                entries[i].Name = names.Items[i];
            }
            return Encoding.UTF8.GetString(OwnedHandle.ListOf<byte>(0, (_, to, capacity, count) =>
            {
                fixed (byte* from = json)
                fixed (GwKitEntry* first = entries)
                {
                    return Api.gw_recipe_add_art(kind.Items[0], from, (nuint)json.Length, first, names.Count, replaced.Items, replaced.Count, to, capacity, count);
                }
            }));
        }
    }
}
