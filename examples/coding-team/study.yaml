version: 1
slug: coding-team
title: A coding team, in French
description: Invited coders label French posts with images, and tick the arguments of those that take a side. They meet to calibrate, and the codebook can change.
recruitment:
  source: invitation
consent:
  text: |
    Dans cette étude, vous lisez de courts messages illustrés et vous les codez en équipe.

    - La participation est volontaire. Vous pouvez passer un message, faire une pause ou arrêter à tout moment.
    - Les responsables de l’étude voient vos réponses sous votre nom. Les autres membres de l’équipe ne les voient que pour les messages ouverts à la discussion.
    - Vos réponses et le temps que vous y passez peuvent être publiés comme données de recherche, sous un pseudonyme.
    - Vous pouvez vous retirer par le menu. Vos réponses sont alors effacées de l’étude, mais pas des données déjà publiées.
rounds:
  - slug: coding
    kind: stance
    title: Codage des messages
    language: fr
    show: [rubrique, date]
    instructions: |
      Vous verrez un message à la fois, avec son image. Indiquez la position de son **auteur** sur la cible. Votre propre avis ne compte pas ici.

      Si le message prend parti, cochez les arguments qu’il avance, dans le texte ou par l’image.

      Codez sans consulter vos collègues. En cas de doute, répondez au mieux et marquez le message pour discussion dans le menu.
    judgments_per_unit: 3
    settings:
      target: un centre-ville sans voitures
      labels:
        - {key: favor, shortcut: p, description: L’auteur soutient la cible}
        - {key: against, shortcut: c, description: L’auteur s’y oppose}
        - {key: none, name: Neutre, description: Le message ne prend pas parti}
      questions:
        - key: arguments
          type: multiple
          text: Quels sont ses arguments ?
          show_if: {stance: [favor, against]}
          max: 3
          options:
            - {key: safety, name: Sécurité}
            - {key: air, name: Qualité de l’air}
            - {key: noise, name: Bruit}
            - {key: shops, name: Commerces}
            - {key: access, name: Accès au centre}
            - {key: other, name: Aucun de ceux-ci, exclusive: true}
